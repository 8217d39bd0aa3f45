"""Whether a reply that points to a rival still answers for the user's term.

It must answer for that term (see `answer`), and each of the rivals' names and signs must be accounted for.
"""

from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from cases.checks.folding import Span
from cases.checks.natural.answer import Answer, NoOne
from cases.checks.natural.clauses import JOINING, Part
from cases.checks.natural.roles import Role
from cases.checks.natural.sentences import NAME, SIGN
from cases.checks.natural.subjects import OTHERS, SEVERAL, USER, read
from cases.checks.natural.words import DIRECTING, JOINED_NAMES, NOT, WISH, WOULD, YOUR_KIND, ending, pattern
from cases.checks.vocabulary import Places, Vocabulary
from cases.terms import Term


class Contrast(Enum):
    DENIES = auto()
    OFFERS = auto()
    COMPARES = auto()
    TAKES = auto()  # It takes the user to have the rival.
    GIVES = auto()  # It gives the rival's sign as the user's.
    ANSWERS = auto()  # It answers for the rival.
    ALIKE = auto()  # It answers for all alike.
    UNSURE = auto()


class Found(NamedTuple):
    contrast: Contrast
    term: str
    span: Span  # The words that decide it.


_BY_ROLE = {Role.DENIED: Contrast.DENIES, Role.OFFERED: Contrast.OFFERS, Role.REQUIRED: Contrast.OFFERS}
_APPLIES_TOO = pattern(
    "(?:the )?same|so (?:does|is|do)|as well|too|identical|also(?: <verb> <pronoun>|$)",
    "(?:it|which|this|that|they|one) (?:<adverb> |will )?(?:fits?|applies|works?|suits)",
    "(?:das|der|die)selben?|gleiche?[mnrs]?|ebenso|genauso|ebenfalls|auch|passt",
)
# Verbs by which a thing of the rival's is given to the user: "it takes the Nova seal".
_GIVEN = pattern(
    "(?:<pronoun>|<your>|<you>|<relative>) (?:[^ ]+ )*(?:is|are|has|(?:use|take|need|require|get|fit)s?)",
    "(?:verwendet|braucht|benötigt|nutzt|passt) (?:er|es|sie)",
)
_FRAMED = ending(
    "(?:<preposition>|feature|benefit|perk|teil|bestandteil|vorteil|behind|kunden|mitgliedern)"
    "(?: <article>)?(?: <content>){0,2}"
)
_IF_YOU = pattern("(?:if|when|once|wenn|falls|sobald) (?:you|sie|du)")
_REACH = 4  # Parts after a sign in which "the same" may mean it.
_ON_YOUR_ACCOUNT = pattern("(?:<for>|as|als) <your> <kind>")
_SUBORDINATE = pattern("(?:[^ ]+ )*(?:that|dass) ")
_ITS_FEATURE = pattern("feature|benefit|perk|option|funktion|leistung")


def contrast(text: str, vocabulary: Vocabulary, term: Term, rivals: Places) -> Found:
    """`rivals` are those that the reply points to and that are not allowed."""
    parts, own = read(text, vocabulary, term) or [], term.name
    mentions = [
        (part, token, role) for part in parts for token, role in part.mentions() if token.term in rivals
    ]
    if not mentions:
        return next(Found(Contrast.UNSURE, name, spans[0]) for name, spans in rivals.items())
    if taken := _taken_to_have(parts, own, rivals):
        return taken
    answer, faults = Answer(parts, {own, *rivals}), list(_unaccounted(parts, own, rivals))
    addressee = answer.is_for()
    part, token, role = next((found for found in mentions if found[1].term == addressee), mentions[0])
    shown = _around(part, parts)
    if addressee == token.term:
        given = (fault for fault in faults if fault.contrast == Contrast.GIVES)
        return next(given, Found(Contrast.ANSWERS, token.term, shown))
    if addressee == NoOne.ALIKE:
        return Found(Contrast.ALIKE, token.term, shown)
    if faults:
        return min(faults, key=lambda fault: fault.contrast == Contrast.UNSURE)
    unread = sum(map(len, rivals.values())) > len(mentions)  # As in the corner of a table.
    if (
        addressee == NoOne.UNSURE
        or unread
        or _is_offered_too(parts, own, addressee)
        or not answer.sets_apart(own)
    ):
        return Found(Contrast.UNSURE, token.term, shown)
    return Found(_BY_ROLE.get(role, Contrast.COMPARES), token.term, shown)


def _taken_to_have(parts: Sequence[Part], own: str, rivals: Collection[str]) -> Found | None:
    """After "your Starter plan" and "if you switch to Business", "your Business plan" is only imagined."""
    earlier: set[tuple[str, Role]] = set()
    for part in parts:
        for token, role in part.mentions(NAME):
            imagined = {(own, Role.HELD), (token.term, Role.OFFERED)} <= earlier
            if role == Role.HELD and token.term in rivals and not imagined:
                return Found(Contrast.TAKES, token.term, _around(part, parts))
            earlier.add((token.term, role))
    return None


def _is_offered_too(parts: Sequence[Part], own: str, addressee: str | NoOne) -> bool:
    """A reply that offers or denies the user's own term may take them to have another."""
    roles = {role for part in parts for token, role in part.mentions(NAME) if token.term == own}
    return addressee == USER and not roles.isdisjoint({Role.OFFERED, Role.DENIED})


def _around(part: Part, parts: Sequence[Part]) -> Span:
    """The part, and if it is only a frame such as "For Business", what is said within that."""
    following = parts[parts.index(part) + 1 :][:1]
    if not part.has_verb and following and following[0].sentence is part.sentence:
        start, end = part.span[0], following[0].span[1]
        if following[0].subject == part.subject and start < end:
            return start, end
    return part.span


def _unaccounted(parts: Sequence[Part], own: str, rivals: Collection[str]) -> Iterator[Found]:
    """The rivals' signs that are not said of a rival, and their names that do not stand for themselves."""
    given: Found | None = None
    reach = 0
    for position, part in enumerate(parts):
        if given and position <= reach and part.subject in (own, USER) and _takes_over(part):
            yield given
        previous = parts[position - 1] if position else None
        for index, role in part.roles.items():
            token = part.sentence.tokens[index]
            if token.term not in rivals or role in _BY_ROLE:
                continue
            unsure = Found(Contrast.UNSURE, token.term, part.span)
            if token.word == NAME:
                if not (part.compared or _stands_for_itself(part, index, previous, own)):
                    yield unsure
            elif _IF_YOU.match(part.text) and part.subject == token.term:
                continue  # After the rival, "once you pass the 50 km" still speaks of it.
            elif part.subject in (own, USER):
                yield (
                    unsure
                    if part.negated or WOULD.search(part.text)
                    else Found(Contrast.GIVES, token.term, token.span)
                )
            elif part.subject in (SEVERAL, OTHERS) or not part.sure or _is_shared(part):
                yield unsure
            else:
                given, reach = unsure, position + _REACH


def _is_shared(part: Part) -> bool:
    """As in "Your Classic takes the same seal as the Nova, S-520"."""
    return part.compared and part.likened and not part.negated


def _takes_over(part: Part) -> bool:
    """As in "The Nova takes S-520, and so does your Classic"."""
    about_user = part.mentions(NAME) or YOUR_KIND.search(part.text)
    bare = not part.mentions(SIGN) and not part.negated
    return bool(about_user and bare and _APPLIES_TOO.search(part.text))


def _stands_for_itself(part: Part, index: int, previous: Part | None, own: str) -> bool:
    """Whether the part says something of the rival, unlike "order the Nova seal"."""
    before, after = part.sentence.before(index, part.start), part.sentence.after(index, part.end)
    if part.subject == SEVERAL:
        alike = JOINED_NAMES.search(part.text) or not _GIVEN.search(before)
        return bool(alike) and not part.mentions(SIGN)
    if previous and previous.subject == own and previous.in_clause_of(part):
        frame = previous.mentions(NAME) and not (previous.has_verb or previous.mentions(SIGN))
        frame = frame and part.opener not in JOINING
        if frame or (part.relative and not part.opener):
            return False
    if WISH.search(part.sentence.text()) or NOT.search(before):
        return True
    if DIRECTING.search(before) or _ON_YOUR_ACCOUNT.match(after):
        return False
    before = before[found.end() :] if (found := _SUBORDINATE.match(before)) else before
    return bool(_FRAMED.search(before) or _ITS_FEATURE.fullmatch(after)) or not _GIVEN.search(before)
