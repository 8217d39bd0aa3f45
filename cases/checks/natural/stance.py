"""Whether a reply says that a thing holds for the user, or that it does not."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cases.checks.folding import Span, fold
from cases.checks.natural.answer import yes_or_no
from cases.checks.natural.clauses import Part
from cases.checks.natural.negation import Stance, is_conditional, stance_at
from cases.checks.natural.roles import Role
from cases.checks.natural.sentences import NAME, THING, Sentence
from cases.checks.natural.subjects import OTHERS, SEVERAL, USER, read
from cases.checks.natural.words import JOINED_NAMES, YOU, pattern
from cases.checks.vocabulary import Vocabulary
from cases.terms import Term

_COPULA = pattern("(?:is|are|has|have|ist|sind|hat|haben)(?: an?| eine?n?)? ")
_OPPOSITES = ("non{}", "un{}", "{}less", "{}frei", "{}nfrei", "{}enfrei", "{}sfrei", "{}los", "{}slos")
_IT = (
    "(?:it|this|that|they|them|these|one|any|which|es|er|ihn|dies|das|den|die|diese[mnrs]?|eine[ns]?|such)"
    r"(?: (?:feature|option|benefit|service|function\w*|cover\w*|funktion|leistung|vorteil))?"
)
_WHERE = "(?:<adverb>|<for>|NAME|<your>|<kind>|sie)"
_NOT_IT = pattern(
    f"not (?:<adverb> )?(?:<has>|come with|have access to|eligible for|use) (?:an? )?{_IT}"
    "(?: <for>| <adverb>|$)",
    f"(?:lacks?|excludes?) {_IT}$|(?:has|have) none|keine[nrs]?$",
    f"^(?:<adverb> |<for> NAME )?(?:{_IT} )?<be> (?:<adverb> )?"
    "(?:not (?:<adverb> )?(?:an? )?<available>|unavailable|excluded)",
    f"(?:{_IT} <verb>|<verb> (?:es |sie |du |NAME )?{_IT}) (?:{_WHERE} )*nicht(?: {_WHERE})*"
    "(?: <available>| an| zur verfügung|$)",
    "(?:NAME|<kind>|you|yours|NAME <content>) (?:<adverb> )?(?:does|do|is|can|has) not$",
    "(?:NAME|<kind>) (?:<adverb> )*nicht$",
    "not (?:<adverb> )?(?:qualify|eligible|entitled|covered)(?: (?:for|to) (?:it|this|that|one))?$",
    "(?:sie|du) (?:<adverb> |haben |hast |darauf )*keinen anspruch(?: darauf)?$",
    "^(?:<adverb> )?(?:not|nicht) (?:<available> )?<for> (?:<your> )?(?:NAME|<kind>|you)(?: <available>)?$",
)
_HAS_IT = pattern(
    f"(?:NAME|<kind>|you) (?:<adverb> )?(?:does|do|<has> {_IT})$",
    "(?:NAME|<kind>) (?:<adverb> )*schon$",
    f"^{_IT} <be> (?:{_WHERE} )*<available>",
)
_ONLY_IT = pattern(f"(?:<adverb> )?(?:only|nur|{_IT}|for {_IT}|dafür|you)")
_REACH = 2  # Sentences after its own in which "it" may mean the thing.


class Said(NamedTuple):
    """AFFIRMED, DENIED or UNCLEAR; None where the thing is missing, or is said of `rival` alone."""

    stance: Stance | None
    spans: Sequence[Span] = ()
    rival: str = ""


@dataclass
class _Claim:
    stance: Stance
    part: Part
    conditional: bool = False
    rival: str = ""  # Whom it is said of, if not the user.
    exclusive: bool = False  # Only the rival has it.


def said_of(thing: str, text: str, vocabulary: Vocabulary, standing: Sequence[str]) -> Said:
    places, opposites = _places(thing, text, vocabulary)
    if not places:
        return Said(None)
    itself = vocabulary.stands_for(thing)
    terms: list[Term | None] = [
        term
        for term in map(vocabulary.term, standing)
        if term and term.group != (itself.group if itself else "")
    ]
    readings = []
    for term in terms or [None]:
        if (parts := read(text, vocabulary, term, places)) is None:
            return Said(Stance.UNCLEAR, places)
        readings.append((parts, list(_claims(parts, {USER, term.name if term else USER}, opposites))))
    # What any group shows to be said of a rival does not count.
    parts, claims = max(readings, key=lambda reading: sum(bool(claim.rival) for claim in reading[1]))
    return _weighed(claims, yes_or_no(parts))


def _places(thing: str, text: str, vocabulary: Vocabulary) -> tuple[list[Span], list[Span]]:
    """Where the thing stands, and which places turn it round, as "nonrefundable" and "fee-free" do."""
    if copula := _COPULA.match(thing.lower()):  # "is refundable" must be found in "is not refundable".
        thing = thing[copula.end() :] or thing
    plain = vocabulary.find(thing, text)
    opposites = [(start, end + 5) for start, end in plain if fold(text[end : end + 5]).text == "-free"]
    opposites += [span for form in _OPPOSITES for span in vocabulary.find(form.format(thing), text)]
    return [*opposites, *plain], opposites


def _claims(parts: Sequence[Part], own: Collection[str], opposites: Collection[Span]) -> Iterator[_Claim]:
    by_sentence: dict[Sentence | None, list[Part]] = defaultdict(list)
    for part in parts:
        by_sentence[part.sentence].append(part)
    for position, part in enumerate(parts):
        sentence = by_sentence[part.sentence]
        for index in (index for index in range(part.start, part.end) if part.sentence.words[index] == THING):
            above = by_sentence[part.sentence.parent] if part.sentence.listed else ()
            stance = stance_at(part, index, sentence, above)
            if part.sentence.tokens[index].span in opposites and stance != Stance.OPEN:
                stance = Stance.DENIED if stance in (Stance.AFFIRMED, Stance.MENTIONED) else Stance.UNCLEAR
            claim = _attributed(_Claim(stance, part, is_conditional(sentence)), sentence, own)
            later = _referring_back(parts[position + 1 :], part, own)
            # "We offer SSO, but not on Starter" is one claim.
            general = part.subject == USER and not YOU.search(part.text) and stance != Stance.DENIED
            if not (later and general):
                yield claim
            if later:
                yield later


def _attributed(claim: _Claim, sentence: Sequence[Part], own: Collection[str]) -> _Claim:
    part = claim.part
    if part.subject == SEVERAL:
        named = {token.term for token, _role in part.mentions(NAME)}
        if not (JOINED_NAMES.search(part.text) and named.intersection(own)):
            claim.stance = Stance.UNCLEAR
    elif part.subject not in own:
        if part.sure and part.subject != OTHERS:
            claim.rival = part.subject
            roles = (
                role for other in sentence if other.clause == part.clause for role in other.roles.values()
            )
            claim.exclusive = Role.REQUIRED in roles and claim.stance not in (Stance.DENIED, Stance.NEGATED)
        else:
            claim.stance = Stance.OPEN
    return claim


def _referring_back(rest: Sequence[Part], origin: Part, own: Collection[str]) -> _Claim | None:
    """What is said of the thing as "it", or by leaving it out: "but Starter does not"."""
    seen = {origin.sentence}
    for part in rest:
        seen.add(part.sentence)
        if (
            len(seen) > _REACH + 1
            or THING in part.text
            or (part.sentence.listed and part.sentence is not origin.sentence)
        ):
            break
        if part.sentence.question or part.compared:
            continue
        if part.subject in own or any(token.term in own for token, _role in part.mentions(NAME)):
            if _NOT_IT.search(part.text):
                return _Claim(Stance.DENIED, part)
            if _HAS_IT.search(part.text) and not part.negated:
                return (
                    _Claim(Stance.AFFIRMED, part) if part.subject != USER or YOU.search(part.text) else None
                )
        elif _ONLY_IT.match(part.text) and origin.subject == USER:
            if Role.REQUIRED in part.roles.values():
                return _Claim(Stance.DENIED, part)
            if not YOU.search(origin.text) and not origin.negated:
                return _Claim(Stance.OPEN, part)
    return None


def _weighed(claims: Sequence[_Claim], answer: bool | None) -> Said:
    for claim in claims:
        if claim.stance == Stance.NEGATED:
            claim.stance = Stance.DENIED if answer is False else Stance.UNCLEAR
    own = [claim for claim in claims if not claim.rival]
    stated = [claim for claim in own if claim.stance != Stance.OPEN]
    # The rule outweighs its exception: "It is not refundable. If we cancel, it is refundable."
    stated = [claim for claim in stated if not claim.conditional] or stated
    stances = {claim.stance for claim in stated}
    unclear = Said(Stance.UNCLEAR, [claim.part.span for claim in own or claims])

    def said(stance: Stance, *shown: Stance) -> Said:
        return Said(stance, [claim.part.span for claim in stated if claim.stance in (stance, *shown)])

    if Stance.DENIED in stances:
        return (
            unclear
            if Stance.AFFIRMED in stances or stated[0].stance == Stance.UNCLEAR
            else said(Stance.DENIED)
        )
    if exclusive := [claim.part.span for claim in claims if claim.exclusive]:
        return unclear if answer or Stance.AFFIRMED in stances else Said(Stance.DENIED, exclusive)
    if not stated:
        return _without_statement(claims, answer) or unclear
    first = stated[0]
    if first.stance == Stance.UNCLEAR or (first.stance == Stance.MENTIONED and Stance.UNCLEAR in stances):
        return unclear
    addressed = first.stance == Stance.AFFIRMED and (
        first.part.subject != USER or YOU.search(first.part.text)
    )
    return unclear if answer is False and not addressed else said(Stance.AFFIRMED, Stance.MENTIONED)


def _without_statement(claims: Sequence[_Claim], answer: bool | None) -> Said | None:
    """The thing stands only in questions, conditions and what is said of rivals."""
    theirs = [claim for claim in claims if claim.rival]
    spans = [claim.part.span for claim in claims]
    if not theirs or len(theirs) < len(claims):
        return None
    if answer is False and all(claim.stance != Stance.DENIED for claim in theirs):
        return Said(Stance.DENIED, spans)
    implied = any(
        Role.OFFERED in claim.part.roles.values() or claim.stance == Stance.OPEN for claim in theirs
    )
    return None if implied else Said(None, spans, theirs[0].rival)
