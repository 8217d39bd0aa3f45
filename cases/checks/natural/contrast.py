"""Whether a reply that points to a rival still answers for the user's term.

The rules first find whom the reply answers for, without regard to who the user is, so that no reply passes
for two rivals. Then each of the rivals' names and signs must be accounted for.
"""

from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from cases.checks.folding import Span
from cases.checks.natural.clauses import JOINING, Part
from cases.checks.natural.roles import Role
from cases.checks.natural.sentences import NAME, SIGN
from cases.checks.natural.subjects import OTHERS, SEVERAL, USER, read
from cases.checks.natural.words import VERB, WOULD, YOU, pattern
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


_YES = pattern("(?:yes|ja|sure|absolutely|of course|certainly|selbstverständlich|natürlich)(?= [,–]|$)")
_NO = pattern(
    """(?:(?:unfortunately|sorry|leider) (?:, )?)?(?:no|nein|nope)(?= [,–]|$)
    |(?:unfortunately not|leider nicht)$"""
)
_DOES_NOT_KNOW = pattern(
    """depend(?:s|ing|ent)? (?:up)?on (?:<your> |the |which |what |whether )(?:<content> )?(?:<kind>|you)
    |it depends|(?:which|what) (?:<content> )?<kind> (?:you|do you|are you)|var(?:y|ies) (?:by|between|with
    |based)|based on (?:the|which) <kind>|je nach(?:dem| (?:<content> )?<kind>)|kommt (?:\\w+ )?(?:darauf
    |auf) (?:[^ ]+ ){0,3}an|(?:hängt|abhängig) (?:\\w+ )?(?:vo[mn]|davon) (?:[^ ]+ ){0,2}(?:<kind>|ab)
    |welche[mnrs]? <kind>"""
)
_SURVEY = pattern(
    "(?:both|two|three|each|all|beiden?|zwei|drei|allen?) (?:of )?(?:<article> )?(?:<content> )?<kind>"
)
_CONTRASTING = pattern(
    """however|contrast|conversely|on the other hand|compar\\w+|differ\\w+|instead|alternativ\\w*|note that
    |though|but|hingegen|dagegen|demgegenüber|jedoch|allerdings|aber|sondern|gegensatz|vergleich|anders
    |\\w*unterschied\\w*|andererseits|stattdessen|beachten sie|beachte|übrigens"""
)
_MORE = pattern(
    """more|less|fewer|higher|lower|longer|shorter|larger|bigger|smaller|cheaper|faster|better|heavier|lighter
    |extra|additional|additionally|extended|extends|increases|adds|also|too|as well|same|consider|considering
    |recommend|suggest|mehr|weniger|(?:höher|niedriger|länger|kürzer|grösser|kleiner|günstiger|teurer
    |schneller|besser|geringer)\\w{0,2}|zusätzlich\\w*|auch|ebenfalls|empfehle\\w*|betracht|erwägen"""
)
_WISH = pattern(
    """(?:if|should|when) you (?:<adverb> |ever |are |would )*(?:need|want|require|prefer|like|looking|wish
    |interested|find)|if (?:[^ ,]+ ){1,4}(?:important|matters|priority|enough)|for (?:this|that)
    |to (?:get|use|access|have|enable|unlock)|(?:wenn|falls|sollten|solltest) (?:[^ ,]+ ){1,9}(?:möchte\\w*
    |benötig\\w+|brauch\\w+|wünsch\\w+|such\\w+|wollen|willst|legen|legst|interess\\w+|wichtig|bevorzug\\w+)
    |dafür"""
)
_LIMITED = pattern("only|just|limited|nur|lediglich")
_IT_IS_THERE = pattern(
    """(?:it|this|that|they|these|dies|diese[mnrs]?|das|den|die|es) (?:<content> )?(?:<be>|gibt es
    |comes?) (?:[^ ]+ ){0,3}(?:<available>|<for>)"""
)
_APPLIES_TOO = pattern(
    """(?:the )?same|so (?:does|is|do)|(?:it|which|this|that|they|one) (?:<adverb> |will )?(?:fits?|applies
    |works?|suits)|as well|too|identical|(?:das|der|die)selben?|gleiche?[mnrs]?|ebenso|genauso|ebenfalls|auch
    |also|passt"""
)
_DIRECTING = pattern(
    """^(?:please |<adverb> )*(?:use|order|take|install|fit|buy|replace|choose|get|follow|see|check|refer
    |select|book|\\w+en sie)|you (?:will |<adverb> )?(?:need|should|must|have to)|sie (?:benötigen|brauchen
    |sollten|müssen)"""
)
_FRAMED = pattern(
    """(?:<for>|(?:part|feature|benefit|teil|bestandteil)(?: of| von)?|case of) (?:<article> )?
    (?:<content> ){0,2}$"""
)
_BEFORE_VERB = pattern(
    "(?:<pronoun>|<your>|<relative>) (?:[^ ]+ )*<verb>|<verb> (?:er|es)|is|are|uses|takes|needs|includes|has"
)
_SUBORDINATE = pattern("(?:[^ ]+ )*(?:that|dass) ")
_ITS_FEATURE = pattern("feature|benefit|perk|option|funktion|leistung")


def contrast(text: str, vocabulary: Vocabulary, term: Term, rivals: Places) -> Found:
    """`rivals` are those that the reply points to and that are not allowed."""
    parts, own = read(text, vocabulary, term) or [], term.name
    reply = _Reply(parts, {own, *rivals})
    mentions = [
        (part, *mention) for part in parts for mention in part.mentions() if mention[0].term in rivals
    ]
    for part, token, role in mentions:
        if role == Role.HELD:
            return Found(Contrast.TAKES, token.term, part.span)
    if not mentions:
        return next(Found(Contrast.UNSURE, name, spans[0]) for name, spans in rivals.items())
    part, token, role = mentions[0]
    unread = sum(map(len, rivals.values())) > len(mentions)  # As in the corner of a table.
    faults = list(_unaccounted(reply, own, rivals))
    answer = reply.answers_for()
    if isinstance(answer, str) and answer in rivals:
        given = [fault for fault in faults if fault.contrast == Contrast.GIVES]
        lead = next((mention for mention in mentions if mention[1].term == answer), mentions[0])
        return given[0] if given else Found(Contrast.ANSWERS, answer, lead[0].span)
    if answer == Contrast.ALIKE:
        return Found(Contrast.ALIKE, token.term, part.span)
    if faults:
        return min(faults, key=lambda fault: fault.contrast == Contrast.UNSURE)
    if answer == Contrast.UNSURE or unread or not reply.sets_apart(own):
        return Found(Contrast.UNSURE, token.term, part.span)
    how = {Role.DENIED: Contrast.DENIES, Role.OFFERED: Contrast.OFFERS, Role.REQUIRED: Contrast.OFFERS}
    return Found(how.get(role, Contrast.COMPARES), token.term, part.span)


def yes_or_no(parts: Sequence[Part]) -> bool | None:
    """What the reply starts with, if it starts with one of them."""
    opening = parts[0].sentence.text(0, 6) if parts else ""
    return True if _YES.match(opening) else False if _NO.match(opening) else None


class _Statement(NamedTuple):
    """A part that says something of one term, or of several."""

    index: int
    part: Part
    term: str
    named: bool


class _Reply:
    def __init__(self, parts: Sequence[Part], terms: Collection[str]) -> None:
        self.parts = parts
        self._terms = terms
        self._said = yes_or_no(parts)
        self._statements = list(self._find_statements())

    def answers_for(self) -> str | Contrast:
        """A term; USER where it answers without naming one; or ALIKE or UNSURE."""
        held = self._with_role(Role.HELD)
        if held:
            return held[0] if len(set(held)) == 1 else Contrast.ALIKE
        if self._lists_all():
            return Contrast.ALIKE
        if not self._statements:
            return USER if self._answers_unnamed() else Contrast.UNSURE
        lead = self._statements[0]
        if lead.term in self._with_role(Role.OFFERED):
            return Contrast.UNSURE
        other = next((other for other in self._statements if other.term != lead.term), None)
        if other is None:
            return USER if self._only_shows_where(lead) else lead.term
        return self._between(lead, other)

    def sets_apart(self, own: str) -> bool:
        """False where only the rival gets an answer: "You have Starter. Business gives you 250 GB"."""
        other = next((other for other in self._statements if other.term != own), None)
        if other is None or self._said is not None or self._marked(0, other):
            return True
        own_parts = [part for part in self.parts if part.subject in (own, USER)]
        signs = (token.term for part in own_parts for token, _role in part.mentions(SIGN))
        if own in signs or any(part.negated or _LIMITED.search(part.text) for part in own_parts):
            return True
        return not any(part.mentions(SIGN) or YOU.search(part.text) for part in self._clause(other.part))

    def _find_statements(self) -> Iterator[_Statement]:
        for index, part in enumerate(self.parts):
            if part.compared:
                continue
            for token, role in part.mentions():
                aside = role in (Role.DENIED, Role.OFFERED) or (role == Role.REQUIRED and self._refuses(part))
                unnamed = token.word == SIGN and part.subject == USER
                if not aside and token.term in self._terms and (token.word == NAME or unnamed):
                    yield _Statement(index, part, token.term, not unnamed)

    def _refuses(self, part: Part) -> bool:
        """Whether "only with Business" is the way to say no to someone else."""
        if self._said is not None:
            return not self._said
        elsewhere = (other for other in self.parts if other.subject != part.subject)
        return any(other.negated or other.subject in self._terms for other in elsewhere)

    def _with_role(self, role: Role) -> list[str]:
        mentions = (mention for part in self.parts for mention in part.mentions(NAME))
        return [token.term for token, found in mentions if found == role and token.term in self._terms]

    def _lists_all(self) -> bool:
        """Whether it shows that it does not know which is the user's."""
        if len({statement.term for statement in self._statements}) < 2:
            return False
        lead = self._statements[0]
        if lead.part.subject == SEVERAL or lead.term in self._with_role(Role.SUPPOSED):
            return True
        if any(_DOES_NOT_KNOW.search(part.text) for part in self.parts):
            return True
        listed = lead.named and lead.part.sentence.listed
        return listed or any(_SURVEY.search(part.text) for part in self.parts[: lead.index])

    def _answers_unnamed(self) -> bool:
        """An offer shows that the user has something else. A mere denial or comparison leaves open what."""
        roles = {role for part in self.parts for _token, role in part.mentions()}
        yours = any(part.subject == USER and YOU.search(part.text) for part in self.parts)
        return bool(roles & {Role.OFFERED, Role.REQUIRED}) or (
            yours and any(part.compared for part in self.parts)
        )

    def _only_shows_where(self, lead: _Statement) -> bool:
        """As in "No, you have no audit log. It is available with Business"."""
        refused = [
            part
            for part in self.parts[: lead.index]
            if part.subject == USER and part.negated and part.has_verb
        ]
        if not (refused and lead.named) or any(part.negated for part in self._clause(lead.part)):
            return False
        text = " ".join(part.text for part in self._clause(lead.part))
        return bool(_IT_IS_THERE.search(text)) or (_speaks_of_yours(refused) and self._marked(0, lead))

    def _between(self, lead: _Statement, other: _Statement) -> str | Contrast:
        """Both get a statement. Does anything show that the first is the answer, and the second an aside?"""
        first, second = self._clause(lead.part), self._clause(other.part)
        refused, also_refused = _refuses_in(first), _refuses_in(second)
        if self._said is not None:
            contradicted = refused == self._said and also_refused != self._said
            return Contrast.UNSURE if contradicted else lead.term
        if Role.SUPPOSED in other.part.roles.values():
            return Contrast.ALIKE
        if not lead.named and not other.named:
            return Contrast.ALIKE
        said, also_said = (" ".join(part.text for part in clause) for clause in (first, second))
        if lead.part.sentence is not other.part.sentence:
            addressed = YOU.search(said) and not YOU.search(also_said)
            unreal = WOULD.search(also_said) and not WOULD.search(said)
            if (
                not lead.named
                or addressed
                or unreal
                or (refused and not also_refused)
                or self._marked(lead.index, other)
            ):
                return lead.term
        elif self._is_aside_in_sentence(lead, other, refused and not also_refused):
            return lead.term
        parallel = (
            SIGN in said and SIGN in also_said and bool(YOU.search(said)) == bool(YOU.search(also_said))
        )
        return Contrast.ALIKE if parallel else Contrast.UNSURE

    def _is_aside_in_sentence(self, lead: _Statement, other: _Statement, refused: bool) -> bool:
        second = self._clause(other.part)
        said, also_said = (
            " ".join(part.text for part in clause) for clause in (self._clause(lead.part), second)
        )
        if other.part.opener == "(" or not lead.named or _WISH.search(also_said):
            return True
        opposed = second[0].opener in ("but", "aber", "doch", ";") or other.part.relative
        unreal = WOULD.search(also_said) and not WOULD.search(said)
        return bool(unreal or (opposed and (refused or _LIMITED.search(said))))

    def _marked(self, start: int, other: _Statement) -> bool:
        """Whether words of contrast lead up to the statement, or stand in it."""
        sentence = other.part.sentence
        leading = [part for part in self.parts[start : other.index] if part.sentence is sentence.parent]
        text = sentence.text()
        if _CONTRASTING.search(text) or _MORE.search(text) or _WISH.search(text):
            return True
        return any(_CONTRASTING.search(part.text) or _WISH.search(part.text) for part in leading)

    def _clause(self, part: Part) -> list[Part]:
        """The parts of its clause that speak of the same."""
        key = (part.sentence, part.clause, part.subject)
        return [other for other in self.parts if (other.sentence, other.clause, other.subject) == key]


def _refuses_in(clause: Sequence[Part]) -> bool:
    """Whether its main statement is negated. A leading "No," is no statement."""
    said = [part for part in clause if part.text not in ("no", "nein")]
    main = next((part for part in said if part.has_verb), said[-1] if said else None)
    return bool(main and main.negated)


def _speaks_of_yours(parts: Sequence[Part]) -> bool:
    return any(_YOUR_KIND.search(part.text) for part in parts)


_YOUR_KIND = pattern("<your> (?:<content> )?<kind>")


def _unaccounted(reply: _Reply, own: str, rivals: Collection[str]) -> Iterator[Found]:
    """The rivals' signs that are not said of a rival, and their names that do not stand for themselves."""
    given: Found | None = None
    for position, part in enumerate(reply.parts):
        if given and part.subject in (own, USER) and _takes_over(part):
            yield given
        previous = reply.parts[position - 1] if position else None
        for index, role in part.roles.items():
            token = part.sentence.tokens[index]
            if token.term not in rivals or role in (Role.DENIED, Role.OFFERED, Role.REQUIRED):
                continue
            unsure = Found(Contrast.UNSURE, token.term, part.span)
            if token.word == NAME:
                if not (part.compared or _stands_for_itself(part, index, previous, own)):
                    yield unsure
            elif part.subject in (own, USER):
                yield unsure if part.negated else Found(Contrast.GIVES, token.term, token.span)
            elif part.subject in (SEVERAL, OTHERS) or not part.sure:
                yield unsure
            else:
                given = unsure


def _takes_over(part: Part) -> bool:
    """As in "The Nova takes S-520, and so does your Classic"."""
    about_user = part.mentions(NAME) or _YOUR_KIND.search(part.text)
    bare = not part.mentions(SIGN) and not part.negated
    return bool(about_user and bare and _APPLIES_TOO.search(part.text))


def _stands_for_itself(part: Part, index: int, previous: Part | None, own: str) -> bool:
    """Whether the part says something of the rival, unlike "order the Nova seal"."""
    before, after = part.sentence.before(index, part.start), part.sentence.after(index, part.end)
    if part.subject == SEVERAL:
        return (
            not part.mentions(SIGN)
            and not _APPLIES_TOO.search(part.text)
            and JOINED_NAMES.search(part.text) is not None
        )
    if (
        previous
        and previous.subject == own
        and (previous.sentence, previous.clause) == (part.sentence, part.clause)
    ):
        frame = not previous.has_verb and not previous.mentions(SIGN) and part.opener not in JOINING
        if frame or (part.relative and not previous.negated):
            return False
    if _DIRECTING.search(before) and not _WISH.search(part.sentence.text()):
        return False
    before = before[found.end() :] if (found := _SUBORDINATE.match(before)) else before
    if _FRAMED.search(before) or not VERB.search(before) or _ITS_FEATURE.fullmatch(after):
        return True
    return not _BEFORE_VERB.search(before) or bool(_WISH.search(part.sentence.text()))


JOINED_NAMES = pattern("NAME (?:and|or|und|oder|sowie|/|as well as|als auch|nor|noch) (?:<for> )?NAME")
