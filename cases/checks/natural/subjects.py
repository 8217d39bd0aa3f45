"""Whom each part of a reply speaks of: a term that it names, one that carries over, or just the user."""

from collections.abc import Sequence
from itertools import groupby

from cases.checks.folding import Span
from cases.checks.natural.clauses import CONCEDING, JOINING, Part, parts_of
from cases.checks.natural.roles import Role
from cases.checks.natural.sentences import NAME, SIGN, THING, Sentence, Token, sentences
from cases.checks.natural.words import WOULD, YOU, pattern
from cases.checks.vocabulary import Vocabulary
from cases.terms import Term

# No term can have these names.
USER = ""
SEVERAL = " several"
OTHERS = " others"  # "on higher plans"

MOST_MARKS = 300  # With more names, signs and phrases than this, a reply is not read.

_USERS_OWN = pattern(
    """(?:<adverb> )?(?:<for> )?<your> (?:<content> )?<kind>|(?:<adverb> )?(?:in your case|for you
    |in ihrem fall|bei ihnen|für sie|yours)|(?:currently|right now|at the moment|today) you
    |you (?:currently|only)"""
)
_OTHERS = pattern(
    """(?:other|another|higher|larger|bigger|different|paid|premium|enterprise|some|certain|select|andere\\w*
    |höhere\\w*|grössere\\w*|teurere\\w*|manche\\w*|einige\\w*|bestimmte\\w*) (?:<content> )?(?:<kind>
    |providers|anbieter\\w*)|competitors?|upgrade|upgrading|upgraden|tarifwechsel"""
)
_REFERS_BACK = pattern(
    """^(?:<adverb> |plus |and |und |in addition |moreover |furthermore )*(?:, )?(?:it|its|this|that|these
    |they|then|there|er|es|dies|diese[mnrs]?|das|dort|da|dann|damit|dabei|dadurch|darin|hier|so
    |sie (?!nicht)\\w+t)|(?:this|that|diese[mnrs]?) (?:<content> )?(?:<kind>|upgrade|one)|\\w+t (?:er|es)
    |with it|<would>"""
)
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
    if len(marks) > MOST_MARKS:
        return None
    found = sentences(text, _apart(marks), among.group if among else "")
    if vocabulary.language == "none" and not _is_english_or_german(found):
        return None
    parts: list[Part] = []
    subjects: dict[Sentence, Part] = {}  # The part whose subject outlasts each sentence.
    last = None
    for sentence in found:
        own = parts_of(sentence)
        above = subjects.get(sentence.parent) if sentence.parent and sentence.opens else None
        earlier = above if above or (sentence.listed and sentence.opens) else last
        for number, (_clause, clause) in enumerate(groupby(own, key=lambda part: part.clause)):
            earlier = _assign(list(clause), earlier, listed=bool(above) and not number)
        if last := earlier:
            subjects[sentence] = last
        parts += own
    return parts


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
    for position, part in enumerate(clause):
        previous = clause[position - 1] if position else None
        if part.opener == "(":
            outside = running
        elif part.opener == ")" and not (previous and previous.compared):
            running = outside or running
        if (named := _named(part)) is not None:
            part.subject = named
        elif previous and previous.compared and _goes_with_comparison(part):
            part.subject, part.compared = previous.subject, True
        elif ahead := _named_ahead(clause[position:], first=running is None):
            part.subject = ahead
        elif running and not _ends_concession(clause, part):
            part.subject, part.sure = running.subject, running.sure
        elif earlier and not running:
            part.subject, part.sure = _carried(clause[position:], earlier, listed=listed)
        if not part.compared:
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


def _goes_with_comparison(part: Part) -> bool:
    """As all that follows the comma in "unlike Business, which has SSO and an audit log"."""
    listed = (part.opener in JOINING or part.opener == "(") and not part.has_verb
    return part.relative or listed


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
            follows = other is rest[1] and other.opener not in JOINING
            qualifies = _CONDITION.match(other.text) or (not other.has_verb and not other.mentions(SIGN))
            return subject if first and follows and qualifies and "THING" not in other.text else ""
        if other.has_verb and not other.relative and not _CONDITION.match(other.text) and other.mentions():
            break
    return ""


def _ends_concession(clause: Sequence[Part], part: Part) -> bool:
    """In "While Business costs more, the limit is 10 GB", the main clause does not speak of Business."""
    fronted = clause[0].opener in CONCEDING and clause[0].start == 1
    return fronted and part.opener == "," and part.has_verb and not part.relative


def _carried(rest: Sequence[Part], earlier: Part, *, listed: bool) -> tuple[str, bool]:
    """The subject of a clause that names none, and whether it is sure."""
    text = " , ".join(part.text for part in rest)
    addressed = YOU.search(text) and not WOULD.search(text)
    if listed:
        return earlier.subject, earlier.sure and (rest[0].sentence.listed or not _CONCLUDES.match(text))
    if addressed and (rest[0].opener in ("so", "daher", "deshalb") or _CONCLUDES.match(text)):
        return earlier.subject, False
    goes_on = rest[0].start > 0 and not addressed
    offered = Role.OFFERED in earlier.roles.values() and not addressed and rest[0].has_verb
    return earlier.subject, earlier.sure and bool(goes_on or offered or _REFERS_BACK.search(text))
