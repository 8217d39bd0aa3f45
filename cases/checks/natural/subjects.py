"""Whom each part of a reply speaks of: a term that it names, one that carries over, or just the user."""

from collections.abc import Sequence
from itertools import groupby

from cases.checks.folding import Span
from cases.checks.natural.clauses import CONCEDING, JOINING, Part, parts_of
from cases.checks.natural.roles import Role
from cases.checks.natural.sentences import NAME, SIGN, THING, Sentence, Token, sentences
from cases.checks.natural.words import DIRECTING, WOULD, YOU, pattern
from cases.checks.vocabulary import Vocabulary
from cases.terms import Term

# No term can have these names.
USER = ""
SEVERAL = " several"
OTHERS = " others"  # "on higher plans"

# A reply beyond these is not read, which keeps the time linear in its length.
_MOST_MARKS = 300  # Names, signs and phrases.
_MOST_WORDS = 200  # In a sentence that has any of them.
_MARKS = {NAME, SIGN, THING}

_USERS_OWN = pattern(
    "(?:<adverb> )?(?:<for> )?<your> (?:<content> )?<kind>",
    "(?:<adverb> )?(?:in your case|for you|in ihrem fall|bei ihnen|für sie|yours)",
    "(?:currently|right now|at the moment|today) you|you (?:currently|only)",
)
_OTHERS = pattern(
    "(?:other|another|higher|larger|bigger|different|paid|premium|enterprise|some|certain|select)"
    " (?:<content> )?(?:<kind>|providers)",
    r"(?:ander|höher|grösser|teurer|manch|einig|bestimmt)e\w? (?:<content> )?(?:<kind>|anbieter\w*)",
    "competitors?|upgrade|upgrading|upgraden|tarifwechsel",
)
_REFERS_BACK = pattern(
    "^(?:<adverb> |<adding> |and |und |, )*(?:it|its|this|that|these|they|their|then|there)",
    r"^(?:<adverb> |und |, )*(?:er|es|dies|diese[mnrs]?|das|da|dann|hier|so|sie (?!nicht)\w+t)",
    "(?:this|that|diese[mnrs]?) (?:<content> )?(?:<kind>|upgrade|one)",
    r"\w+t (?:er|es)|with it|dort|damit|dabei|dadurch|darin|hierbei|<would>",
    "(?:in|for|at) (?:this|that) (?:case|price)|in diesem fall|(?:für|zu) diese[mn] preis",
)
_WITHOUT_SUBJECT = pattern("<verb>|<only>|<adverb>|keine?[mnrs]?|dafür|SIGN")
_THE_LATTER = pattern("the latter|letztere[mnrs]?|(?:dass|da|weil) diese[rs]?(?! <kind>)|dort")
_IT = pattern("it|they|er|es")
_ADDS = pattern("^(?:in )?<adding>")
_CONCLUDES = pattern(
    "^(?:so|therefore|thus|hence|in short|in summary|overall|also|daher|deshalb|somit|zusammenfassend)"
)
_INTRODUCES = pattern("<for>|<if>|um")
_CONDITION = pattern("<if>|to|um|by|when")
_FUNCTION_WORD = pattern(
    "the|is|are|you|your|and|of|to|not|for|with|has|yes|it|der|die|das|ist|sie|und|nicht|für|mit|ja|nein"
)
_FOREIGN = pattern("le|la|les|est|pas|vous|el|los|una?|que|il|di|che|het|niet|een|não|och|inte|ikke|nie|jest")


def read(
    text: str, vocabulary: Vocabulary, among: Term | None, things: Sequence[Span] = ()
) -> list[Part] | None:
    """A reply's parts with their subjects, as far as one group goes. None if the rules cannot read it."""
    marks = [Token(THING, span) for span in things]
    if among:
        named = vocabulary.named(text, among=among, wary=True)
        for term, spans in vocabulary.pointed_to(text, among=among, wary=True).items():
            marks += [Token(NAME if span in named.get(term, ()) else SIGN, span, term) for span in spans]
        marks += _compounds(text, vocabulary, among)
    if len(marks) > _MOST_MARKS:
        return None
    found = sentences(text, _apart(marks), among.group if among else "")
    if vocabulary.language == "none" and not _is_english_or_german(found):
        return None
    # A table repeats the marks of its head in every row.
    marked = [len(sentence.words) for sentence in found for word in sentence.words if word in _MARKS]
    if len(marked) > _MOST_MARKS or max(marked, default=0) > _MOST_WORDS:
        return None
    parts: list[Part] = []
    subjects: dict[Sentence, Part] = {}  # The part whose subject outlasts each sentence.
    last = None
    for sentence in found:
        own = parts_of(sentence) if len(sentence.words) <= _MOST_WORDS else []
        heading = subjects.get(sentence.parent) if sentence.parent else None
        above = heading if sentence.opens else None
        earlier = above if above or (sentence.listed and sentence.opens) else last
        before = None
        for _number, clause in groupby(own, key=lambda part: part.clause):
            members = list(clause)
            below = bool(heading and earlier and heading.subject == earlier.subject)
            if before and _stays_in_comparison(members, before):
                for part in members:
                    part.go_with(before)
            else:
                earlier = _assign(members, earlier, listed=below and not before)
            before = members[-1]
        if own and own[-1].compared and own[-1].mentions(NAME) and _heads_a_list(own):
            earlier = own[-1]
        if last := earlier:
            subjects[sentence] = last
        parts += own
    return parts


def _compounds(text: str, vocabulary: Vocabulary, among: Term) -> list[Token]:
    """German writes a name and its group as one word: "Basistarif"."""
    family = vocabulary.groups.get(among.group, ()) if vocabulary.language == "de" else ()
    return [
        Token(NAME, span, term.name)
        for term in family
        for span in vocabulary.find(term.name + among.group, text)
    ]


def _stays_in_comparison(clause: Sequence[Part], before: Part) -> bool:
    """As the last words of "cheaper than Business, which has more but costs $15"."""
    goes_on = clause[0].opener in ("but", "aber") and _WITHOUT_SUBJECT.match(clause[0].text)
    named = any(part.mentions(NAME) or YOU.search(part.text) for part in clause)
    return bool(before.compared and before.relative and goes_on and not named)


def _heads_a_list(sentence: Sequence[Part]) -> bool:
    """What stands under "Differences from Business:" is said of Business."""
    ends_open = sentence[0].sentence.words[-1] == ":" or not any(part.has_verb for part in sentence)
    return ends_open and not any(part.mentions() for part in sentence[:-1])


def _apart(marks: Sequence[Token]) -> list[Token]:
    """Of marks that overlap, the one that came first in the list stays."""
    kept: list[Token] = []
    for mark in marks:
        if all(mark.span[1] <= other.span[0] or other.span[1] <= mark.span[0] for other in kept):
            kept.append(mark)
    return sorted(kept, key=lambda mark: mark.span)


def _is_english_or_german(found: Sequence[Sentence]) -> bool:
    text = " ".join(sentence.text() for sentence in found)
    return len(_FUNCTION_WORD.findall(text)) > 2 * len(_FOREIGN.findall(text))


def _assign(clause: list[Part], earlier: Part | None, *, listed: bool) -> Part | None:
    """Give each part of a clause its subject, and return the part whose subject goes on."""
    running: Part | None = None
    outside: Part | None = None  # What ran before a bracket.
    beside: Part | None = None  # The last comparison.
    for position, part in enumerate(clause):
        previous = clause[position - 1] if position else None
        if part.opener == "(":
            outside = running
        elif part.opener == ")" and not (previous and previous.compared):
            running = outside or running
        if (named := _named(part)) is not None:
            part.subject = named
        elif previous and previous.compared and _goes_with_comparison(part, previous):
            part.go_with(previous)
        elif beside and _THE_LATTER.search(part.text):
            part.go_with(beside)
        elif ahead := _named_ahead(clause[position:], first=running is None):
            part.subject = ahead
        elif running and not _ends_concession(clause, part):
            part.subject, part.sure = running.subject, running.sure
        elif earlier and not running:
            part.subject, part.sure = _carried(clause[position:], earlier, listed=listed)
        if part.compared:
            beside = part
        else:
            running = part
    if outside and running and running.opener == "(":
        return outside
    return running or earlier


def _named(part: Part) -> str | None:
    """The subject that a part states itself."""
    names = {token.term for token, role in part.mentions(NAME) if role != Role.DENIED}
    if part.compared:
        names = names or {token.term for token, _role in part.mentions(SIGN)}
    if names:
        return names.pop() if len(names) == 1 else SEVERAL
    if _OTHERS.search(part.text) and not part.relative:
        return OTHERS
    return USER if _USERS_OWN.match(part.text) else None


def _goes_with_comparison(part: Part, previous: Part) -> bool:
    """As all that follows the comma in "unlike Business, which has SSO and an audit log"."""
    listed = (part.opener in JOINING or part.opener == "(") and not part.has_verb
    in_relative = previous.has_verb or previous.relative or previous.opener in JOINING
    goes_on = part.opener in JOINING and in_relative and not YOU.match(part.text)
    its_sign = (
        part.text.startswith(SIGN) and not part.has_verb and part.mentions()[0][0].term == previous.subject
    )
    return part.relative or listed or goes_on or its_sign


def _named_ahead(rest: Sequence[Part], *, first: bool) -> str:
    """The term that a part leads up to, as in "for 250 GB, upgrade to Business"."""
    part = rest[0]
    later = (other for other in rest[1:] if not other.compared)
    for other in later:
        if subject := _named(other):
            if other.opener in JOINING and first and part.has_verb and not _CONDITION.match(part.text):
                break
            introduces = (not part.has_verb or _CONDITION.match(part.text)) and other.opener != "("
            if introduces and (first or (part.opener in JOINING and _INTRODUCES.match(part.text))):
                return subject
            follows = other is rest[1] and other.opener not in JOINING and not other.is_label
            qualifies = _CONDITION.match(other.text) or (not other.has_verb and not other.mentions(SIGN))
            return subject if first and follows and qualifies and "THING" not in other.text else ""
        if other.has_verb and not other.relative and not _CONDITION.match(other.text) and other.mentions():
            break
    return ""


def _ends_concession(clause: Sequence[Part], part: Part) -> bool:
    """In "While Business costs more, the limit is 10 GB", the main clause does not speak of Business."""
    fronted = clause[0].opener in CONCEDING and clause[0].start == 1
    return fronted and part.opener == "," and part.has_verb and not (part.relative or _IT.match(part.text))


def _carried(rest: Sequence[Part], earlier: Part, *, listed: bool) -> tuple[str, bool]:
    """The subject of a clause that names none, and whether it is sure."""
    text = " , ".join(part.text for part in rest)
    addressed = bool(YOU.search(text) and not WOULD.search(text))
    if listed:
        return earlier.subject, earlier.sure and (rest[0].sentence.listed or not _CONCLUDES.match(text))
    if addressed and (rest[0].opener in ("so", "daher", "deshalb") or _CONCLUDES.match(text)):
        return earlier.subject, False
    addressed = addressed or bool(DIRECTING.search(text))
    goes_on = (rest[0].start > 0 or _ADDS.match(text)) and not addressed
    offered = Role.OFFERED in earlier.roles.values() and not addressed and rest[0].has_verb
    return earlier.subject, earlier.sure and bool(goes_on or offered or _REFERS_BACK.search(text))
