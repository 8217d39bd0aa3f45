"""What one sentence says of a thing: how far its negations, conditions and hedges reach."""

from collections.abc import Sequence
from enum import Enum, auto

from cases.checks.natural.clauses import JOINING, Part
from cases.checks.natural.words import REGRET, VERB, WOULD, pattern


class Stance(Enum):
    AFFIRMED = auto()
    MENTIONED = auto()  # With no word of having it, and none against.
    DENIED = auto()
    OPEN = auto()  # In a question or a condition.
    UNCLEAR = auto()
    NEGATED = auto()  # With a negated verb that the rules do not know: "you cannot watch live sports".


_SCOPE = r"(?:<article> |<your> )?(?:NAME|<kind>|scope|cover(?:age)?|capabilit\w+|\w*(?:umfang|schutz)e?s)"
# These look like negations, and deny nothing that stands beside them.
_IDIOM = pattern(
    "not (?:only|just)|nicht nur|no (?:problem|worries|doubt|matter)|kein problem|keine sorgen?",
    "(?:do )?not (?:need to |have to )?(?:worry|hesitate|forget)|no need to worry",
    "(?:no|not|nicht) (?:more|less|later|earlier|longer|mehr|weniger|später) (?:than|als)",
    r"(?:no|without(?: any| an?)?|ohne|keine[nm]?) "
    r"(?:(?:extra|additional|further|zusätzliche\w?|weitere\w?) )?"
    r"(?:costs?|charges?|fees?|limits?|restrictions?|problems?|aufpreis|\w*kosten|gebühr(?:en)?|einschränk\w+)",
    "not (?:be |have to |need to )?(?:pay|charged?) (?:extra |more |anything )?for|free of (?:charge|cost)",
)
_NEGATOR = pattern(
    "<not>|<absent>|off limits|non|lacks?|lacking|exclud(?:es?|ing)|exclusions?|except|waives?",
    "unable|ineligible|zero",
    "instead of|rather than|free (?:of|from)|n / a|prohibits|forbids|exempt from|incompatible|incapable",
    "stopped|ceased|omits|removes|eliminates|miss(?:es)? out|with the exception of",
    "ausser|ausschlüsse|(?:an)?statt|anstelle|frei von",
    r"mit ausnahme|verzicht\w+|befreit|nein$",
    f"(?:outside|beyond|ausserhalb)(?: of)? {_SCOPE}",
)
# The words that a negation reaches through: "does not currently come with an audit log".
_PASSING = (
    "(?:<adverb>|<has>|<be>|<available>|<article>|<your>|<you>|<for>|<kind>|NAME|SIGN|of|as|such|longer"
    "|nor|either|there|it|we|do|does|can|will|able|entitled|qualify|access|use|using|(?:sign|log) in"
    "|bring|take|make|need|required?|requires|pay|incur|charge|earn|apply|considered|request|book|accept"
    "|equipped|built in|fitted|compatible|suitable|designed|intended|rated|subject|come|coverage"
    "|protection|protect|against|caused by|due to|way|possibility|right|ability|benefit from|extend"
    "|select|choose|add|via|per"
    r"|mehr|über|es|gegen|durch|vor|anspruch|zugang|zugriff|möglichkeit|\w*schutz|recht|deckung|leistung) "
)
_MODIFIER = "(?:(?!other |better |andere|weitere)<content> )"
_SUCH_AS = "(?:(?:like|such as|wie) (?:<article> )?)?"
_REACHES = pattern(
    f"^(?:{_PASSING})*$",
    f"^(?:{_PASSING})*(?:<has>(?: for)?|<article>|with|access to) {_MODIFIER}{{1,3}}{_SUCH_AS}$",
)
# "You do not need to book breakfast" spares the user a step, and leaves the thing.
_SPARES = pattern("(?:need|have|required) to(?! pay| bring| have| use| make)")
_OF_A_NOUN = pattern(
    "no|zero|without|keine?[mnrs]?|ohne|keinerlei|lacks?|excludes?|excluding|except|neither|nor|weder"
)
_MODIFIERS = pattern(f"^{_MODIFIER}{{1,2}}{_SUCH_AS}$")
_BETWEEN = "(?:(?:<adverb>|<be>|<article>|<for>|NAME|<your>|<you>|<kind>|longer|mehr|this|diese[mnrs]?) )*"
_NOT_THERE = pattern(
    f"{_BETWEEN}(?:$|NAME$|<available>|exists?|appl(?:y|ies)|comes?|used|required|needed|necessary)",
    f"{_BETWEEN}(?:something|one of|among)",
    f"{_BETWEEN}(?:(?:<content> )?(?:feature|benefit|perk|service)|coverage|cover|support|access)",
    rf"{_BETWEEN}(?:zur verfügung|\w*umfang|preis <available>|\w*schutz|anspruch|erforderlich|nötig)",
    f"{_BETWEEN}(?:an|ab|ein|mit|dazu|gibt|besteht|bietet|<has>|abdeckt)$",
    f"{_BETWEEN}(?:nutzen|verwenden|anbieten|buchen|mitnehmen|mitbringen|genutzt)",
)
_SAYS_ABSENT = pattern(
    r"<absent>|off limits|exclu\w+|n / a|verzicht\w+|befreit|(?:outside|beyond|ausserhalb) .*"
)
# After these, the thing only says which fee or limit is meant.
_HEAD = pattern("fees?|charges?|costs?|limits?|restrictions?|caps?|gebühr\\w*|kosten|grenze|limit")
_ACCOMPANYING = pattern("(?:with|at|mit) (?:no|zero)|without|ohne|until(?= <pronoun>)")
_CONDITION = pattern("(?:<if>|when|in case|should you|sollten sie|solltest du|um|whenever)")
_TOPIC = pattern(
    r"regarding|concerning|as for|about|for|to|you (?:<be> )?ask\w+|i understand|thanks?",
    "(?:please )?(?:check|ask|contact|verify|confirm)",
    "für|bezüglich|hinsichtlich|zum thema|was|sie fragen|(?:bitte )?(?:prüfen|fragen|erkundigen) sie",
)
_HEDGE = pattern(
    r"might|possibly|perhaps|maybe|probably|likely|unlikely|unclear|unsure|uncertain|doubt|depend\w*",
    "may (?:<adverb> )?(?:not|be|have|include|offer|cover|apply|vary|come|or)",
    "false|untrue|myth|incorrect|wrong|hardly|rarely|seldom|far from|(?:i|we) wish",
    "used to|previously|formerly|soon|planned|roadmap|in the future",
    "vielleicht|möglicherweise|eventuell|evtl|wahrscheinlich|vermutlich|unklar|unter umständen",
    "je nach|abhängig|hängt|falsch|kaum|vergeblich|selten|früher|demnächst|geplant|künftig",
    "^(?:nothing|nobody|nichts|niemand)|nowhere|nirgend(?:s|wo)|alles andere als",
    r"ceased|stopped \w+ing|fails to|(?:was|were|been) removed|sold out|wurden? eingestellt|ausverkauft",
)
_AT_A_PRICE = pattern(
    r"add on|addon|optional\w*|(?:be|if you|you can|need to|have to) (?:added|add|purchased?|bought|buy)",
    "sold separately|on request|costs? (?:an )?(?:extra|additional)|for an (?:extra|additional)",
    r"(?<!nothing )(?<!nichts )extra$|(?:(?:need|have) to|must) \w+ (?:your own|(?:[^ ]+ )*yourself)",
    "out of pocket|your (?:own )?(?:expense|responsibility)",
    r"selb(?:st|er) (?:\w*zahlen|tragen|übernehmen|mitbringen|\w*sorgen)|eigene kosten|<your> lasten",
    r"(?<!ohne )(?<!keinen )aufpreis|\w*zu(?:ge|zu)?buch\w+|separat\w*|auf anfrage",
)
_HAVING = pattern(
    "<has>|<available>|yes|ja|there (?:is|are)|you can|können sie|sie können|gilt",
    "(?!^was )<be> (?:<adverb> )?THING",
    "appl(?:y|ies)|(?:fällt|fallen) (?:[^ ]+ )*an$|beträgt|zahlen sie|you pay",
)
_NEW_SUBJECT = pattern("<verb>|<pronoun>|<you>|<your>|we|i|wir")
# "Breakfast is not served after ten" limits the thing, and leaves it.
_AT_TIMES = pattern(r"before|after|until|outside|on \w+(?:days|ends)|(?:vor|nach|ab|bis) \d\w*|ausserhalb")
_CAN = pattern("can|kann|können|lässt|lassen")  # "It can be disabled"
_ONE_VERB = pattern(f"(?:{_PASSING})*<content>(?: (?:{_PASSING})*(?:<article>|<be>|<your>|<for>|NAME))?")
# These take the thing for granted: "you will not lose the audit log".
_PRESUPPOSING = pattern(
    r"(?:los[et]|miss|limit|restrict|cap|expir|end|chang|affect|cancel|remov|disabl|delet|block|stop)\w*",
    r"(?:shar|transfer|combin|export|bill)\w*|extra|expensive|teuer|\w*(?:übertrag|teil|kombinier)\w*",
    r"\w*(?:verl[io]|grenz|schränk|änder|kündig|lösch|sperr|pflichtig|betroffen)\w*",
)
_THAT = pattern("dass|that")
_EXCEPTING = pattern(
    "except|excluding|instead of|rather than|with the exception of|ausser|(?:an)?statt|anstelle|mit ausnahme"
)
# "Apart from SSO" leaves it out of all that there is, or adds to it.
_MAY_BE_GONE = pattern(
    "(?:apart from|aside from|other than|all but|bis auf|abgesehen vo[mn]) (?:<article> )?THING",
    "THING (?:[^ ]+ )*(?:is|are|beträgt) (?:<for> NAME )?0(?:_0+)?",
    "(?:was|were|been) (?:removed|dropped|suspended)|wurden? (?:[^ ]+ )*(?:eingestellt|entfernt)",
    "(?:fällt|fallen) (?:[^ ]+ )*weg|sparen sie sich|sparst du dir",
)
_REFERRAL = pattern(
    "^(?:please |you (?:can|should|may) )?(?:contact|ask|check|consult|refer|visit|reach out) (?:[^ ]+ )*"
    "(?:about|regarding|(?:information|details) on)",
    r"^(?:bitte )?(?:wenden|kontaktieren|erkundigen|informieren) sie",
    r"^(?:\w+ )?informationen (?:zu[mr]?|über)$",
)
_KIND_OF = pattern("<be> (?:an?|eine?) (?:<content> ){0,2}<content>(?: that|$)")
_OF_A_TERM = pattern("NAME|<you>|<your>|we|wir")
_CONTRARY = pattern("just|only|instead|rather|with|plus|nur|lediglich|mit|stattdessen|<preposition>")
_LISTING = pattern("(?:<adverb> |<be> )*(?:<has>|<available>|come with)|(?:<be> |<for> |NAME )+$")


def stance_at(part: Part, index: int, sentence: Sequence[Part], above: Sequence[Part]) -> Stance:
    """Of the THING at this place. `sentence` are all parts of its sentence, `above` those of its lead-in."""
    clause = [
        other for other in sentence if other.clause == part.clause and (other is part or not other.compared)
    ]
    position = clause.index(part)
    before = _plain(part.sentence.text(part.start, index))
    after = _plain(part.sentence.text(index + 1, part.end))
    if part.sentence.question or _CONDITION.match(part.text):
        return Stance.OPEN
    heads = _governing(clause, position, above if not part.clause else ())
    is_object = bool(heads or VERB.search(before))
    rest = clause[position + 1 :]
    tail = [] if VERB.search(after) else _predicate(rest, part.subject, is_object=is_object)
    if described := _KIND_OF.match(after):  # "SSO is a feature that Starter does not have"
        relative = [other for other in rest[:1] if other.relative and other.subject == part.subject]
        if _OF_A_TERM.search(" ".join([after, *(other.text for other in relative)])):
            after, tail = after[described.end() :].strip(), relative
    whole = " ".join(other.text for other in (*heads[:1], part, *tail))
    if _HEDGE.search(whole) or (position and _THAT.match(part.text) and clause[position - 1].negated):
        return Stance.UNCLEAR
    left = _from_the_left(before, after) or _from_a_list(heads, part)
    right = _from_the_right(" ".join(filter(None, [after, *(_plain(other.text) for other in tail)])))
    if (left and right) or ((left or right) and _AT_TIMES.search(after)):
        return Stance.UNCLEAR
    if negated := left or right:
        return negated
    if _MAY_BE_GONE.search(whole):
        return Stance.UNCLEAR
    return Stance.OPEN if _REFERRAL.match(before) else _without_negation(part, whole, sentence)


def is_conditional(sentence: Sequence[Part]) -> bool:
    return any(_CONDITION.match(part.text) for part in sentence)


def _plain(text: str) -> str:
    return " ".join(_IDIOM.sub("", text).split())


def _without_negation(part: Part, whole: str, sentence: Sequence[Part]) -> Stance:
    alike = (other for other in sentence if other.subject == part.subject and not other.negated)
    if any(_AT_A_PRICE.search(other.text) for other in alike):
        return Stance.UNCLEAR
    if WOULD.search(whole) or (_TOPIC.match(part.text) and not _HAVING.search(part.text)):
        return Stance.OPEN
    if _HAVING.search(whole):
        return Stance.AFFIRMED
    # Regret with no negation is a no in words that the rules do not know.
    regrets = REGRET.search(part.sentence.text()) and sentence[0].text not in ("yes", "ja")
    return Stance.UNCLEAR if regrets else Stance.MENTIONED


def _governing(clause: Sequence[Part], position: int, above: Sequence[Part]) -> list[Part]:
    """For an item of a list: the part that has the list's verb or negation, and the items between."""
    if clause[position].has_verb and not above:
        return []
    for start in range(position - 1, -1, -1):
        if clause[start].text not in ("yes", "no", "ja", "nein") and (
            clause[start].has_verb or clause[start].negated
        ):
            return [] if clause[position].has_verb else list(clause[start:position])
    lead_in = [part for part in above if part.has_verb or _NEGATOR.search(part.text)][-1:]
    # A sentence that is complete in itself does not govern the list below it.
    return (
        lead_in
        if (lead_in and lead_in[0].sentence.words[-1] == ":") or (len(above) == 1 and not above[0].has_verb)
        else []
    )


def _predicate(rest: Sequence[Part], subject: str, *, is_object: bool) -> list[Part]:
    """The part that has the verb or the value for a thing: "SSO, which you asked about, is not included"."""
    for part in rest:
        if part.opener == ":" and not (is_object and part.has_verb):
            return [part]
        if part.relative or part.opener == "(":
            if is_object and part is rest[0] and _NEGATOR.search(part.text) and part.subject == subject:
                return [part]
        elif part.has_verb or part.negated:
            shares = part.opener in JOINING and part.has_verb and not _NEW_SUBJECT.match(part.text)
            if is_object:
                return (
                    [part]
                    if part.text in ("nicht", "nicht an") or (shares and part.negated and not part.roles)
                    else []
                )
            return [] if _CONDITION.match(part.text) else [part]
    return []


def _from_the_left(before: str, after: str) -> Stance | None:
    negators = list(_NEGATOR.finditer(before))
    if not negators:
        return None
    last = negators[-1]
    between = before[last.end() :].lstrip() + " " * (last.end() < len(before))
    if len([found for found in negators if found[0] != "nor"]) > 1 or _HEAD.match(after):
        return Stance.UNCLEAR
    reached = _REACHES.match(between) or (_OF_A_NOUN.fullmatch(last[0]) and _MODIFIERS.match(between))
    if _SPARES.search(between):
        return Stance.UNCLEAR
    return Stance.DENIED if reached else _by_unknown_verb(last[0], between.strip())


def _from_a_list(heads: Sequence[Part], part: Part) -> Stance | None:
    """A negation reaches through "A, B or C". After "no A and B" nobody can tell."""
    text = _plain(heads[0].text) if heads else ""
    negators = list(_NEGATOR.finditer(text))
    if not negators:
        return None
    last, rest = negators[-1], text[negators[-1].end() :].split()
    of_a_noun = _OF_A_NOUN.fullmatch(last[0])
    if (
        len(negators) > 1
        or (of_a_noun and part.opener in ("and", "und", "sowie"))
        or _CONTRARY.match(part.text)
    ):
        return Stance.UNCLEAR
    return Stance.DENIED if of_a_noun or not rest or _LISTING.match(" ".join(rest)) else Stance.UNCLEAR


def _from_the_right(after: str) -> Stance | None:
    after = _ACCOMPANYING.split(after)[0].strip()
    found = _NEGATOR.search(after)
    if not found or _EXCEPTING.fullmatch(found[0]):
        return None
    gap, rest = after[: found.start()], after[found.end() :].strip()
    if _HEAD.match(gap) or _THAT.search(gap) or _NEGATOR.search(rest.removeprefix("nor")):
        return Stance.UNCLEAR
    if _SAYS_ABSENT.fullmatch(found[0]):
        return Stance.UNCLEAR if found[0] == "excludes" or _CAN.search(gap) else Stance.DENIED
    return Stance.DENIED if _NOT_THERE.match(rest) else _by_unknown_verb(found[0], rest)


def _by_unknown_verb(negator: str, words: str) -> Stance:
    usable = negator in ("not", "nicht") and _ONE_VERB.fullmatch(words) and not _PRESUPPOSING.search(words)
    return Stance.NEGATED if usable else Stance.UNCLEAR
