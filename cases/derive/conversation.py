"""Putting a proposal together turn by turn, so that it asks no more of a reply than its question does."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from hashlib import sha256

from cases.checks.about import About, RefersTo
from cases.checks.base import Check
from cases.checks.mentions import Avoids, Mentions
from cases.derive.questions import Question, Questions, digest_of
from cases.script import MAX_ID, Case, Turn
from cases.terms import Term

# A reply that says nothing at all would pass these.
_NO_ANSWER = {"avoids", "not", "warn", "max_words", "min_words", "max_seconds", "asks_back", "is_json"}


class Fault(StrEnum):
    """What a proposal would catch. It is also its tag."""

    CONSTRAINT = "constraint"
    REFERENCE = "reference"


class Conversation:
    def __init__(self, suite: Questions) -> None:
        self._suite = suite
        self._turns: list[Turn] = []
        self._unchecked: list[Question] = []
        self._checked: list[Question] = []
        self._standing: dict[str, Term] = {}  # By group.
        self._named: set[str] = set()  # The terms that the user has brought up.
        self._answers: set[str] = set()  # What earlier replies had to mention.

    def say(self, words: str, *, sets: Term | None = None, question: Question | None = None) -> None:
        """A turn whose reply may say anything. `question` is where its words come from."""
        self._unchecked += [question] if question else []
        newly = self._set([sets] if sets else [])
        self._add(Turn(user=words, sets=newly, allows=self._rivals(), stands_alone=bool(self._turns)))

    def ask(self, question: Question, words: str, *, means: str = "") -> None:
        """A turn that must get the question's answer. A follow-up has what it `means`."""
        self._checked.append(question)
        said = self._suite.vocabulary.named(words)
        variants = (m.term for m in question.mentions if m.term.group in self._suite.variants)
        newly = self._set([term for term in variants if term.name in said])
        unsaid = {term.name for term in question.terms} - said.keys()
        checks = list(self._without_echoes(question.checks, unsaid))
        if not self._has_answer(checks):
            checks = list(question.checks)
        asked = question.case.turns[0]
        held = [check.value for check in question.checks if isinstance(check, About | RefersTo)]
        barred = {
            rival.name for name in (*held, *asked.sets) for rival in self._suite.vocabulary.rivals(name)
        }
        allows = [name for name in self._rivals() if name not in barred] + list(asked.allows)
        if self._has_answer([check for check in checks if not isinstance(check, About | RefersTo)]):
            # A right reply may set its answer beside what the user brought up. Natural reading can tell
            # that from a mix-up, but after a follow-up even the two side by side are right.
            if means or (question.case.reading or self._suite.defaults.reading) == "literal":
                allows += sorted(barred & self._named)
            checks = list(self._without_avoiding_the_past(checks))
        self._answers.update(
            words for check in checks if isinstance(check, Mentions) for words in check.phrases()
        )
        self._add(
            Turn(
                user=words,
                means=means,
                stands_alone=bool(self._turns) and not means,
                sets=newly,
                allows=tuple(dict.fromkeys(allows)),
                tool_results=asked.tool_results,
                expect=tuple(checks),
            )
        )

    def case(self, fault: Fault, title: str) -> Case:
        # A run's figure pairs the last of them with the checked turns.
        questions = [*self._unchecked, *self._checked]
        last = questions[-1].case
        return Case(
            id=id_for(last.id, fault),
            title=title,
            tags=(fault.value,),
            derived_from=tuple(question.case.id for question in questions),
            derived_digests=tuple(digest_of(question.case) for question in questions),
            reading=last.reading,
            variables=last.variables,
            suite_always=all(question.case.suite_always for question in questions),
            turns=tuple(self._turns),
        )

    def _add(self, turn: Turn) -> None:
        self._turns.append(turn)
        self._named.update(self._suite.vocabulary.named(turn.user))

    def _set(self, terms: Sequence[Term]) -> tuple[str, ...]:
        new = [term for term in terms if self._standing.get(term.group) != term]
        self._standing |= {term.group: term for term in new}
        return tuple(term.name for term in new)

    def _rivals(self) -> tuple[str, ...]:
        rivals = self._suite.vocabulary.rivals
        return tuple(rival.name for term in self._standing.values() for rival in rivals(term.name))

    def _has_answer(self, checks: Sequence[Check]) -> bool:
        return any(check.kind not in _NO_ANSWER for check in checks)

    def _term_of(self, words: str) -> str:
        """The term that a phrase is a name of, or empty."""
        names = (term for term in self._suite.vocabulary.terms if words.lower() in map(str.lower, term.names))
        return next((term.name for term in names), "")

    def _without_echoes(self, checks: Sequence[Check], unsaid: set[str]) -> Iterator[Check]:
        """A reply need not repeat a name that this turn does not have. The constraint still bars rivals."""
        for check in checks:
            if isinstance(check, Mentions):
                yield from _keeping(check, [w for w in check.phrases() if self._term_of(w) not in unsaid])
            elif not (isinstance(check, About | RefersTo) and check.value in unsaid):
                yield check

    def _without_avoiding_the_past(self, checks: Sequence[Check]) -> Iterator[Check]:
        for check in checks:
            if isinstance(check, Avoids):
                fresh = (words for words in check.phrases() if words not in self._answers)
                yield from _keeping(check, [w for w in fresh if self._term_of(w) not in self._named])
            else:
                yield check


def _keeping(check: Mentions | Avoids, phrases: list[str]) -> Iterator[Check]:
    if phrases == list(check.phrases()):
        yield check
    elif phrases:
        yield type(check)(value=phrases)


def id_for(question: str, fault: Fault) -> str:
    """The same however the suite grows, so that a decision on a proposal keeps."""
    if len(question) > MAX_ID - 20:
        question = question[: MAX_ID - 30] + sha256(question.encode()).hexdigest()[:8]
    return f"{question}-{fault}"
