"""Trying a correction on every stored reply and example that it touches."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from cases import script
from cases.analysis.corrections.answers import Answer
from cases.analysis.examples import TriedExample, try_examples
from cases.analysis.steps import steps
from cases.checks.results import Result
from cases.resolve import vocabulary_of
from cases.values import Verdict
from runs.models import Conversation
from runs.services.corrections.plan import Plan, Touched
from runs.services.corrections.subject import answers_in

_BATCH = 200
_SHOWN = 20
BRANCH = "branch"  # In place of a verdict: the conversation would have gone on otherwise.


@dataclass
class ReplyFlip:
    case_id: int
    conversation_id: int
    number: int
    answer: Answer
    now: str
    why: list[Result]  # What fails it now, or what did.
    count: int = 1  # Of replies with the very same words and calls.


@dataclass(frozen=True)
class ExampleFlip:
    case_id: int
    place: str
    example: TriedExample


@dataclass
class Flips:
    """Without the reply that was said to be fine or wrong."""

    tried_replies: int = 0
    tried_examples: int = 0
    counts: dict[str, int] = field(default_factory=dict)  # Of replies, by what they become.
    replies: dict[tuple[object, ...], ReplyFlip] = field(default_factory=dict)  # The first few.
    examples: list[ExampleFlip] = field(default_factory=list)

    @property
    def unshown(self) -> int:
        return sum(self.counts.values()) - sum(flip.count for flip in self.replies.values())

    def add(self, flip: ReplyFlip) -> None:
        self.counts[flip.now] = self.counts.get(flip.now, 0) + 1
        reply = flip.answer.reply
        calls = repr([(call.name, call.arguments) for call in reply.tool_calls])
        key = (flip.case_id, flip.answer.place, flip.now, reply.text, calls)
        if key in self.replies:
            self.replies[key].count += 1
        elif len(self.replies) < _SHOWN:
            self.replies[key] = flip


def flips_of(plan: Plan, report: Callable[[int, int], None] = lambda done, total: None) -> Flips:
    return flips_in(plan.touched, report, None if plan.correction.right is None else plan.subject.original)


def flips_in(
    touched: Sequence[Touched], report: Callable[[int, int], None], its_own: tuple[int, int] | None = None
) -> Flips:
    """`report` is told how many cases are done, of how many. `its_own` is a turn to leave out."""
    flips = Flips()
    for done, case in enumerate(touched):
        _try_examples(case, flips)
        # A replay holds only copies.
        stored = Conversation.objects.filter(run_case__case=case.case_id, purged_at=None, replay_of=None)
        for row in stored.defer("script").prefetch_related("turns").order_by("-id").iterator(_BATCH):
            report(done, len(touched))
            played = row.played()
            after = answers_in(played, case.after)
            for number, old in answers_in(played, case.before).items():
                flips.tried_replies += bool(number)
                if (row.pk, number) != its_own and (flip := _flip(old, after.get(number))):
                    flips.add(ReplyFlip(case.case_id, row.pk, number, old, *flip))
    return flips


def _flip(old: Answer, new: Answer | None) -> tuple[str, list[Result]] | None:
    if new is None:
        return BRANCH, []
    if new.verdict == old.verdict:
        return None
    results = old.results if new.verdict == Verdict.PASS else new.results
    return new.verdict, [result for result in results if result.verdict != Verdict.PASS]


def _try_examples(case: Touched, flips: Flips) -> None:
    before = {(place, example.right, example.text): example for place, example in _examples(case.before)}
    for place, example in _examples(case.after):
        if old := before.get((place, example.right, example.text)):
            flips.tried_examples += 1
            if old.rejected != example.rejected:
                flips.examples.append(ExampleFlip(case.case_id, place, example))


def _examples(case: script.Case) -> Iterator[tuple[str, TriedExample]]:
    for place, step in steps(case, vocabulary_of(case)).items():
        yield from ((place, example) for example in try_examples(step))
