"""Playing a promoted draft a few times, to see whether the fault comes back."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from django.db import transaction

from cases.analysis.problems import problems
from cases.services.versions import in_suite
from cases.values import Verdict
from convlab.accounts.models import User
from review.models import Promotion
from runs.models import Conversation, Run, Target
from runs.services.start_run import CannotStart, new_run, start_trial

REPEATS = 3


@dataclass(frozen=True)
class Replay:
    run: Run
    conversations: list[Conversation]
    failed: int
    erred: int
    outdated: bool  # The draft has changed since.

    @property
    def tested(self) -> int:
        return self.run.total - self.erred


def usual_target(promotion: Promotion) -> Target | None:
    """The assistant of the last replay, or the one that gave the bad reply, or that of the last gate."""
    conversation = promotion.conversation
    gates = conversation.suite.runs.filter(kind=Run.Kind.GATE, target__isnull=False)
    runs = (promotion.replay, conversation.run, gates.order_by("id").last())
    return next((run.target for run in runs if run and run.target and not run.target.archived_at), None)


@transaction.atomic
def start_replay(promotion: Promotion, target: Target, by: User) -> None:
    case = promotion.case
    value = in_suite(case.suite, case.draft_value())
    if found := problems(value):
        raise CannotStart(" ".join(map(str, found)))
    promotion.replay = start_trial(
        new_run(case.suite, Run.Kind.TRIAL, target, by, repeats=REPEATS), case, value
    )
    promotion.save(update_fields=["replay"])


def replay_if_missing(promotion: Promotion, by: User) -> None:
    """For a reviewer who froze at once: replay on the assistant that gave the bad reply, if it is known."""
    run = promotion.conversation.run
    if run and run.target and not promotion.replay:
        with suppress(CannotStart):
            start_replay(promotion, run.target, by)


def replay_of(promotion: Promotion) -> Replay | None:
    run, case = promotion.replay, promotion.case
    rows = list(run.conversations.order_by("id")) if run else []
    if not (run and rows):
        return None
    verdicts = Counter(row.verdict for row in rows)
    played, now = rows[0].script or {}, in_suite(case.suite, case.draft_value()).dump()
    outdated = any(played.get(part) != now.get(part) for part in ("turns", "variables", "always"))
    return Replay(run, rows, verdicts[Verdict.FAIL], verdicts[Verdict.ERROR], outdated)
