"""Whom a reply answers for. Who the user is plays no part in that, so no reply can answer for two rivals."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from cases.checks.natural.clauses import Part
from cases.checks.natural.roles import Role
from cases.checks.natural.sentences import NAME, SIGN
from cases.checks.natural.subjects import SEVERAL, USER
from cases.checks.natural.words import JOINED_NAMES, REGRET, WISH, WOULD, YOU, YOUR_KIND, pattern


class NoOne(Enum):
    ALIKE = auto()  # It answers for all alike.
    UNSURE = auto()


_YES = pattern("(?:yes|ja|sure|absolutely|of course|certainly|selbstverständlich|natürlich)(?= [,–]|$)")
_NO = pattern(
    "(?:(?:unfortunately|sorry|leider) (?:, )?)?(?:no|nein|nope)(?= [,–]|$)",
    "(?:unfortunately not|leider nicht)$",
)
_DOES_NOT_KNOW = pattern(
    "depend(?:s|ing|ent)? (?:up)?on (?:<your>|the|which|what|whether) (?:<content> ){0,2}(?:<kind>|you|type)",
    "var(?:y|ies) (?:by|between|with|based)|based on (?:the|which) <kind>",
    "(?:which|what) (?:<content> )?(?:<kind>|one) (?:you|do you|are you|did you)",
    "(?:specify|confirm|let me know|tell me) (?:<your>|which|what|whether) (?:<content> )?(?:<kind>|you)",
    r"(?:je nach|(?:hängt|abhängig|kommt) (?:\w+ )?(?:vo[mn]|auf)) (?:[^ ]+ ){0,2}<kind>",
    "not (?:know|see|sure about) <your> <kind>|(?:kenne|sehe) <your> <kind> (?:<adverb> )?nicht",
    "welche[mnrs]? <kind>|^(?:which|welche[mnrs]?) (?:[^ ]+ ){0,3}<you>",
)
# These lead up to a list. After the answer they mean something else: "Whether a change pays depends on you".
_SURVEY = pattern(
    r"depends|je nachdem|abhängig|hängt (?:[^ ]+ ){0,5}ab|kommt (?:\w+ )?(?:darauf|auf) (?:[^ ]+ ){0,3}an",
    "(?:both|two|three|each|all|beiden?|zwei|drei|allen?) (?:of )?(?:<article> )?(?:<content> )?<kind>",
    "as follows|an overview|wie folgt|(?:eine|die) übersicht|(?:einen?|der) überblick",
)
# These need something to compare with, so what came before them was not said of the same term.
_COMPARING = pattern(
    r"contrast|conversely|on the other hand|compar\w+|differ\w+|instead|alternativ\w*",
    "for (?:context|reference)|other (?:<content> )?<kind>|andere[mnrs]? <kind>",
    r"hingegen|dagegen|demgegenüber|gegensatz|vergleich|anders|\w*untersch(?:ie|ei)d\w*",
    r"equivalent|counterpart|corresponding|andererseits|stattdessen|gegenstück|pendant|entsprechende\w?",
)
_TURNING = pattern(
    "however|though|but|note|noting|in mind|be aware|by the way|just so|discussed|mentioned",
    "jedoch|allerdings|aber|sondern|beachten|beachte|hinweis|übrigens|zur information",
)
_MORE = pattern(
    "(?<!and )more|less|fewer|higher|lower|longer|shorter|larger|bigger|smaller|cheaper|faster|slower|better",
    "heavier|lighter|greater|stricter|extended|extends|increase[sd]|reduce[sd]|raises|doubles?|adds|upgraded?",
    "consider|considering|recommend|suggest",
    r"mehr|weniger|(?:höher|niedriger|länger|kürzer|grösser|kleiner|günstiger|teurer|geringer)\w{0,2}",
    r"(?:schneller|langsamer|besser|stärker|umfassender|umfangreicher|erweitert|doppelt)\w{0,2}",
    r"erhöht|empfehle\w*|betracht|erwägen",
)
_TOO = pattern(r"also|too|as well|same|extra|additional(?:ly)?|auch|ebenfalls|zusätzlich\w*|zudem")
_LIMITED = pattern("<only>|just|limited|limits|begrenzt|beschränkt")
_MEANT_FOR = pattern(
    "(?:is|are|designed|meant|intended|made) for NAME|belongs? to NAME",
    "(?:ist|sind|gehört|gehören) (?:<adverb> )?(?:für|zu[mr]?) NAME",
)
_IT_IS_THERE = pattern(
    "(?:<pronoun>|den|die) (?:<content> )?(?:<be>|'s|gibt es|comes?) (?:[^ ]+ ){0,3}(?:<available>|<for>|of)"
)
_BUT_NOT = pattern("(?:<adverb> )?(?:not|nicht) <for> (?:<your> )?NAME$")
_REMARK = pattern(r"an? <content>|\w{3,}ing|something|ein(?:e|en)? <content>")
_PRONOUN = pattern("<pronoun>")
_FRAME = pattern("<for> NAME")
_YOUR = pattern("<your>")
_WHILE = pattern("while|whereas|während|wohingegen")
_FILLER = pattern("<article>|<auxiliary>|<not>|<adverb>|<preposition>|<customer>|NAME|SIGN|non")


def yes_or_no(parts: Sequence[Part]) -> bool | None:
    """What the reply starts with, if it starts with one of them."""
    opening = parts[0].sentence.text(0, 6) if parts else ""
    return True if _YES.match(opening) else False if _NO.match(opening) else None


class _Statement(NamedTuple):
    """A part that says something of a term."""

    position: int
    part: Part
    term: str
    named: bool


class Answer:
    """A reply's statements on some terms of one group."""

    def __init__(self, parts: Sequence[Part], terms: Collection[str]) -> None:
        self._parts = parts
        self._terms = terms
        self._said = yes_or_no(parts)
        self._statements = list(self._find_statements())

    def is_for(self) -> str | NoOne:
        """A term, or USER where it answers without naming one."""
        supposed = self._with_role(Role.SUPPOSED)
        if held := [term for term in self._with_role(Role.HELD) if term not in supposed]:
            taken = {held[0], *(term for term in held if term not in self._with_role(Role.OFFERED))}
            return held[0] if len(taken) == 1 else NoOne.ALIKE
        if left := self._left_by_offers():
            return left
        if self._lists_all():
            return NoOne.ALIKE
        if not self._statements:
            return USER if self._answers_unnamed() else NoOne.UNSURE
        lead = self._statements[0]
        if other := next((other for other in self._statements if other.term != lead.term), None):
            return NoOne.UNSURE if lead.term in self._with_role(Role.OFFERED) else self._between(lead, other)
        if self._follows_the_answer(lead):
            return USER
        return NoOne.UNSURE if lead.term in self._with_role(Role.OFFERED) else lead.term

    def sets_apart(self, own: str) -> bool:
        """False where only the rival gets an answer: "You have Starter. Business gives you 250 GB"."""
        other = next((other for other in self._statements if other.term != own), None)
        if other is None or self._said is not None or self._is_marked(other):
            return True
        own_parts = [part for part in self._parts if part.subject in (own, USER)]
        signs = (token.term for part in own_parts for token, _role in part.mentions(SIGN))
        if own in signs or any(part.negated or _LIMITED.search(part.text) for part in own_parts):
            return True
        theirs = self._clause(other.part)
        if _refuses_in(theirs) or _LIMITED.search(_text(theirs)):
            return True
        return not any(part.mentions(SIGN) or YOU.search(part.text) for part in theirs)

    def _find_statements(self) -> Iterator[_Statement]:
        for position, part in enumerate(self._parts):
            if part.compared:
                continue
            for token, role in part.mentions():
                aside = role in (Role.DENIED, Role.OFFERED) or (role == Role.REQUIRED and self._refuses(part))
                unnamed = token.word == SIGN and part.subject == USER
                if not aside and token.term in self._terms and (token.word == NAME or unnamed):
                    yield _Statement(position, part, token.term, not unnamed)

    def _refuses(self, part: Part) -> bool:
        """Whether "only with Business" is the way to say no to someone else."""
        if self._said is not None:
            return not self._said
        if REGRET.search(part.sentence.text()):
            return True
        elsewhere = (other for other in self._parts if other.subject != part.subject)
        return any(other.negated or other.subject in self._terms for other in elsewhere)

    def _with_role(self, role: Role, word: str = NAME) -> list[str]:
        mentions = (mention for part in self._parts for mention in part.mentions(word))
        return [token.term for token, found in mentions if found == role and token.term in self._terms]

    def _left_by_offers(self) -> str:
        """The term that it starts with, if it offers all others: nobody is offered what they have."""
        stated = list(dict.fromkeys(statement.term for statement in self._statements))
        if len(stated) < 2 or set(stated[1:]) != set(self._with_role(Role.OFFERED)):
            return ""
        return "" if stated[0] in self._with_role(Role.SUPPOSED) or self._does_not_know() else stated[0]

    def _does_not_know(self) -> bool:
        return any(_DOES_NOT_KNOW.search(part.text) for part in self._parts)

    def _lists_all(self) -> bool:
        """Whether it shows that it does not know which is the user's."""
        if len({statement.term for statement in self._statements}) < 2:
            return False
        lead = self._statements[0]
        if JOINED_NAMES.search(lead.part.text) or lead.term in self._with_role(Role.SUPPOSED):
            return True
        if self._does_not_know():
            return True
        other = next(other for other in self._statements if other.term != lead.term)
        listed = lead.named and _is_listed(lead.part) and not _COMPARING.search(_with_lead_in(other.part))
        return listed or any(_SURVEY.search(part.text) for part in self._parts[: lead.position + 1])

    def _answers_unnamed(self) -> bool:
        """An offer shows that the user has something else. A mere denial or comparison leaves open what."""
        roles = {role for part in self._parts for _token, role in part.mentions()}
        yours = any(part.subject == USER and YOU.search(part.text) for part in self._parts)
        compares = any(part.compared for part in self._parts)
        return bool(roles & {Role.OFFERED, Role.REQUIRED}) or (yours and compares)

    def _follows_the_answer(self, lead: _Statement) -> bool:
        """Whether the only term comes after an answer without one: "You have no log. That is in Business"."""
        answered = [part for part in self._parts[: lead.position] if part.subject == USER and part.has_verb]
        if not (answered and lead.named) or self._does_not_know():
            return False
        theirs, sentence = self._clause(lead.part), lead.part.sentence.text()
        refused, yours = _refuses_in(answered), YOUR_KIND.search(_text(answered))
        if _refuses_in(theirs):
            return bool(yours and not refused and not YOU.search(sentence))
        if refused and (_IT_IS_THERE.search(_text(theirs)) or (yours and self._is_marked(lead))):
            return True
        if answered[0].sentence is lead.part.sentence:
            return False
        wanting = refused or _LIMITED.search(_text(answered))
        offered = WISH.search(sentence) or (WOULD.search(_text(theirs)) and _TURNING.search(sentence))
        return bool((wanting and offered) or (_COMPARING.search(sentence) and YOU.search(_text(answered))))

    def _between(self, lead: _Statement, other: _Statement) -> str | NoOne:
        """Both get a statement. Does anything show that the first is the answer, and the second an aside?"""
        if lead.part.subject == SEVERAL:
            return NoOne.UNSURE
        first, second = self._clause(lead.part), self._clause(other.part)
        if self._said is not None:
            contradicted = _refuses_in(first) == self._said and _refuses_in(second) != self._said
            if contradicted and not self._said and _BUT_NOT.match(other.part.text):
                return other.term
            return NoOne.UNSURE if contradicted else lead.term
        if Role.SUPPOSED in other.part.roles.values() or not (lead.named or other.named):
            return NoOne.ALIKE
        said, also_said = _text(first), _text(second)
        unreal = WOULD.search(also_said) and not WOULD.search(said)
        is_aside = (
            self._is_aside_in_sentence if lead.part.sentence is other.part.sentence else self._is_aside_later
        )
        ruled_out = other.term in self._with_role(Role.DENIED, SIGN) and not _are_parallel(said, also_said)
        if (
            unreal
            or ruled_out
            or not lead.named
            or self._is_attached(other, lead.term)
            or is_aside(lead, other)
        ):
            return lead.term
        valued = SIGN in said and SIGN in also_said and bool(YOU.search(said)) == bool(YOU.search(also_said))
        return NoOne.ALIKE if valued or _are_parallel(said, also_said) else NoOne.UNSURE

    def _is_attached(self, statement: _Statement, term: str) -> bool:
        """Whether it only remarks on what is said of the term: "at 1 pm, an hour after Standard's noon"."""
        part, previous = statement.part, self._parts[statement.position - 1]
        remarks = part.relative or (part.opener == "," and not part.has_verb and _REMARK.match(part.text))
        return bool(remarks and previous.subject == term and previous.in_clause_of(part))

    def _is_aside_in_sentence(self, lead: _Statement, other: _Statement) -> bool:
        first, second = self._clause(lead.part), self._clause(other.part)
        refused, also_refused = _refuses_in(first), _refuses_in(second)
        opposed = second[0].opener in ("but", "aber", "doch", ";")
        lacking = (refused and not also_refused) or _LIMITED.search(_text(first))
        bracketed = other.part.opener == "(" and lead.part.opener != "("
        return bool(bracketed or WISH.search(_text(second)) or (opposed and lacking))

    def _is_aside_later(self, lead: _Statement, other: _Statement) -> bool:
        first, second = self._clause(lead.part), self._clause(other.part)
        said, also_said = _text(first), _text(second)
        if _FRAME.match(said) and _FRAME.match(also_said):  # "With A, .. With B, .." is how a list goes.
            cues = (_COMPARING, _TURNING, WISH)
            yours = _YOUR.search(said) and not YOU.search(also_said)
            lacks = _refuses_in(first) and not _refuses_in(second) and not _are_parallel(said, also_said)
            more = (_MORE.search(also_said) or _LIMITED.search(also_said)) and not YOU.search(also_said)
            return bool(yours or lacks or more) or any(cue.search(_with_lead_in(other.part)) for cue in cues)
        if self._is_marked(other) or (_PRONOUN.match(also_said) and SIGN not in also_said):
            return True
        if any(cue.search(also_said) and not cue.search(said) for cue in (_MEANT_FOR, _LIMITED)):
            return True
        if _are_parallel(lead.part.sentence.text(), other.part.sentence.text()):
            return False
        mine, theirs = (
            _text(part for part in self._parts if part.subject == one.term) for one in (lead, other)
        )
        addressed = (_YOUR if _FRAME.match(also_said) else YOU).search(mine) and not YOU.search(also_said)
        dwells = len(mine) > 3 * len(theirs) or (not _FRAME.match(also_said) and self._has_more(lead, other))
        refused = _refuses_in(first)
        opposite = refused != _refuses_in(second) and (refused or not _FRAME.match(also_said))
        return bool(addressed or dwells or opposite)

    def _has_more(self, lead: _Statement, other: _Statement) -> bool:
        """Whether the other term gets one sentence, after several on the first."""
        before = {part.sentence for part in self._parts[: other.position] if part.subject == lead.term}
        return len(before) > 1 == len({part.sentence for part in self._parts if part.subject == other.term})

    def _is_marked(self, statement: _Statement) -> bool:
        """Whether words of contrast lead up to the statement, or stand in it."""
        sentence, around = statement.part.sentence, _with_lead_in(statement.part)
        named = {other.term for other in self._statements if other.part.sentence is sentence}
        # "Business, which has more, costs $15" only describes it, as any list might.
        inserted = _text(part for part in self._clause(statement.part)[:-1] if part.relative)
        return bool(
            any(cue.search(around) for cue in (_COMPARING, _TURNING, WISH))
            or _MORE.search(sentence.text().replace(inserted, ""))
            or _TOO.search(statement.part.text)
            or (_WHILE.search(sentence.text()) and named <= {statement.term, self._statements[0].term})
        )

    def _clause(self, part: Part) -> list[Part]:
        """The parts of its clause that speak of the same."""
        key = (part.sentence, part.clause, part.subject)
        return [other for other in self._parts if (other.sentence, other.clause, other.subject) == key]


def _text(parts: Iterable[Part]) -> str:
    return " ".join(part.text for part in parts)


def _with_lead_in(part: Part) -> str:
    above = part.sentence.parent
    return f"{above.text()} {part.sentence.text()}" if above else part.sentence.text()


def _is_listed(part: Part) -> bool:
    """It is an item, a heading, or the label of a line: "Starter: 10 GB"."""
    return part.sentence.listed or (not part.start and not part.has_verb and part.is_label)


def _refuses_in(clause: Sequence[Part]) -> bool:
    """Whether its main statement is negated. A leading "No," is no statement."""
    said = [part for part in clause if part.text not in ("no", "nein", "i am sorry", "i am afraid")]
    main = next((part for part in said if part.has_verb), said[-1] if said else None)
    return bool(main and main.negated)


def _are_parallel(one: str, other: str) -> bool:
    """Whether two statements say the same of their terms, but for values and negation."""
    mine, theirs = ({word[:5] for word in _FILLER.sub("", text).split()} for text in (one, other))
    return 4 * len(mine & theirs) >= 3 * len(mine | theirs)
