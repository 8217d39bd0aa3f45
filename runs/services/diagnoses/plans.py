"""What a diagnosis would study and cost. Nothing is stored until the plan is started."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from cases import script
from cases.analysis.problems import problems
from cases.models import Case, Suite
from cases.services.versions import in_suite
from cases.values import Verdict
from runs.engine.diagnosis.distance import subject_for_distance
from runs.engine.diagnosis.lab import key_of
from runs.engine.diagnosis.subject import straight, subject_of
from runs.models import Conversation, Diagnosis, Run, TargetSnapshot
from runs.services.diagnoses.results import findings_of
from runs.services.start_run import CannotStart


@dataclass(frozen=True)
class Planned:
    diagnosis: Diagnosis  # Unsaved.
    explains: list[int]  # Conversations.


@dataclass(frozen=True)
class DiagnosisPlan:
    suite: Suite
    items: list[Planned]
    like: Run | None = None  # The run whose assistant and judge the experiments should meet again.

    @property
    def greatest_cost(self) -> int:
        return sum(item.diagnosis.greatest_cost for item in self.items)

    @property
    def assistant(self) -> TargetSnapshot | None:
        """The same assistant as before, if the workers can still reach it."""
        return reachable(self.like.assistant) if self.like else None


def reachable(snapshot: TargetSnapshot | None) -> TargetSnapshot | None:
    target = snapshot.target if snapshot else None
    if snapshot and target and not target.archived_at and snapshot.may_use_secrets_of(target):
        return snapshot
    return None


def can_explain(conversation: Conversation) -> bool:
    """Whether a turn failed, and has a script from a case. An experiment's case is that of its diagnosis."""
    has_case = conversation.run_case_id or hasattr(conversation, "experiment")
    failed = conversation.verdict == Verdict.FAIL and conversation.first_failed_turn
    return bool(failed and not conversation.purged_at and has_case)


def for_conversation(conversation: Conversation) -> DiagnosisPlan:
    return DiagnosisPlan(conversation.suite, _why([conversation]), conversation.run)


def for_run(run: Run) -> DiagnosisPlan:
    """The failed conversations that have no final finding yet; those that may block come first."""
    explained = {pk for pk, finding in findings_of(run).items() if finding.is_final}
    failed = run.conversations.filter(verdict=Verdict.FAIL, purged_at=None).exclude(run_case=None)
    failed = failed.exclude(first_failed_turn=None)
    failed = failed.select_related("run_case__version").prefetch_related("turns")
    rows = failed.order_by("run_case__known_failure", "id").iterator(500)
    return DiagnosisPlan(run.suite, _why(row for row in rows if row.pk not in explained), run)


def for_draft(case: Case, candidate: Conversation, kind: str) -> DiagnosisPlan:
    """A reviewer's draft, whose last turn is the one that went wrong."""
    diagnosis = _diagnosis(kind, case.pk, draft_subject(case), of_draft=True)
    return DiagnosisPlan(case.suite, [Planned(diagnosis, [candidate.pk])], candidate.run)


def for_shortest(why: Diagnosis) -> DiagnosisPlan:
    diagnosis = _diagnosis(Diagnosis.Kind.SHORTEST, why.case_id, why.subject_value(), of_draft=why.of_draft)
    explains = list(why.conversations.values_list("id", flat=True))
    return DiagnosisPlan(why.run.suite, [Planned(diagnosis, explains)], why.run)


def for_distance(case: Case, farthest: int) -> DiagnosisPlan:
    value = case.current.value() if case.current else _playable(case)
    # The constraint may be set inside a branch, so go the way that the case last passed.
    passed = Conversation.objects.filter(run_case__case=case, verdict=Verdict.PASS, wording=0, purged_at=None)
    if case.current and (latest := passed.filter(run_case__version=case.current).order_by("-id").first()):
        value = subject_of(value, 0, latest.played())
    subject = subject_for_distance(value)
    if subject is None:
        raise CannotStart(
            _(
                "To measure this, the case needs a turn that sets a constraint, and a later turn that does "
                "not name it and has a check on the answer itself."
            )
        )
    options = {"small_talk": case.suite.small_talk, "farthest": farthest}
    return DiagnosisPlan(
        case.suite, [Planned(_diagnosis(Diagnosis.Kind.DISTANCE, case.pk, subject, **options), [])]
    )


def draft_subject(case: Case) -> script.Case:
    subject = straight(_playable(case))
    if not (subject.turns[-1].expect or subject.always):
        raise CannotStart(_("Say first what a right reply to the last turn must have."))
    return subject


def _playable(case: Case) -> script.Case:
    value = in_suite(case.suite, case.draft_value())
    if found := problems(value):
        raise CannotStart(" ".join(map(str, found)))
    return value


def _why(conversations: Iterable[Conversation]) -> list[Planned]:
    """Repeats that failed in the same turn share one diagnosis."""
    planned: dict[str, Planned] = {}
    for row in conversations:
        subject = subject_of(row.case_value(), row.wording, row.played())
        key = key_of(subject)
        if key not in planned:
            planned[key] = Planned(_diagnosis(Diagnosis.Kind.WHY, _case_id(row), subject), [])
        planned[key].explains.append(row.pk)
    return list(planned.values())


def _case_id(conversation: Conversation) -> int:
    return (conversation.run_case or conversation.experiment.diagnosis).case_id


def _diagnosis(kind: str, case_id: int, subject: script.Case, **fields: Any) -> Diagnosis:
    diagnosis = Diagnosis(kind=kind, case_id=case_id, subject=subject.dump(), key=key_of(subject), **fields)
    diagnosis.greatest_cost = diagnosis.study().greatest_cost
    return diagnosis
