"""Choosing a small, varied set of proposals from a case file's questions."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar
from zlib import crc32

from cases.derive.constraints import Constraints
from cases.derive.conversation import Fault
from cases.derive.questions import Question, Questions, language_of
from cases.derive.references import References
from cases.derive.suggested_terms import suggest_terms
from cases.i18n import gettext_noop
from cases.reasons import Reason, define
from cases.script import Case, CaseFile, Kind
from cases.terms import Language, Term

_Item = TypeVar("_Item")
_MOST_QUESTIONS = 1000
_FEWEST, _MOST = 30, 100  # Between these, as many proposals are made as there are questions.

_NO_TERM = define("derive.no_term", gettext_noop("It names no term."))
_NO_SIBLING = define(
    "derive.no_sibling", gettext_noop("It names no variant, and no other question leads up to it.")
)
_LANGUAGE = define("derive.language", gettext_noop("The rules know only English and German."))


class Skipped(NamedTuple):
    question: Case
    reason: Reason


@dataclass(frozen=True)
class Derived:
    language: Language = "none"
    proposals: Sequence[Case] = ()
    skipped: Sequence[Skipped] = ()
    suggested: tuple[Term, ...] = ()  # For a file with no terms. The proposals use them.


def sample_of(questions: list[_Item]) -> list[_Item]:
    """Of a large suite, every second or third question is enough to choose from."""
    return questions[:: 1 + max(len(questions) - 1, 0) // _MOST_QUESTIONS]


def derive(file: CaseFile, limit: int | None = None) -> Derived:
    """The same file always gives the same proposals."""
    cases = sample_of([case for case in file.cases if case.turns and case.kind == Kind.QUESTION])
    language = language_of(cases, file.language)
    if language == "none":
        return Derived(skipped=[Skipped(case, _LANGUAGE()) for case in cases])
    suggested = () if file.terms else suggest_terms((case.turns[0].user.strip() for case in cases), language)
    suite = Questions(cases, file.defaults().model_copy(update={"terms": file.terms or suggested}), language)
    constraints = Constraints(suite, file.small_talk)
    references = References(suite, constraints.reworded)
    makers = {Fault.CONSTRAINT: constraints.propose, Fault.REFERENCE: references.propose}
    proposals = _chosen(suite.usable, makers, limit or min(max(len(suite.usable), _FEWEST), _MOST))
    reasons = dict(suite.unusable)
    for question in suite.usable:
        refused = constraints.refused.get(question.case.id)
        if (refused or question not in constraints.reworded) and not references.propose(question, 0):
            reasons[question.case.id] = refused or (_NO_SIBLING() if question.terms else _NO_TERM())
    skipped = [Skipped(case, reasons[case.id]) for case in cases if case.id in reasons]
    return Derived(language, proposals, skipped, suggested)


def _chosen(
    questions: Sequence[Question], makers: Mapping[Fault, Callable[[Question, int], Case | None]], limit: int
) -> list[Case]:
    """The two faults take turns. Each takes next the question that, with its terms, has had fewest."""
    shuffled = sorted(questions, key=lambda question: crc32(question.case.id.encode()))
    waiting = {fault: list(shuffled) for fault in makers}
    made: Counter[Fault] = Counter()
    used: Counter[object] = Counter()
    proposals: dict[tuple[str, ...], Case] = {}

    def wear(question: Question, fault: Fault) -> tuple[int, int]:
        return used[question], max((used[fault, term.name] for term in question.terms), default=0)

    while len(proposals) < limit and any(waiting.values()):
        fault = min((fault for fault in waiting if waiting[fault]), key=made.__getitem__)
        for question in sorted(waiting[fault], key=lambda question: wear(question, fault)):
            waiting[fault].remove(question)
            case = makers[fault](question, made[fault])
            if case and proposals.setdefault(tuple(turn.user for turn in case.turns), case) is case:
                made[fault] += 1
                used.update([question, *((fault, term.name) for term in question.terms)])
                break
    return list(proposals.values())
