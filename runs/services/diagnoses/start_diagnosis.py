"""Starting diagnoses, and forgetting what they quote."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from cases.models import Suite
from convlab.accounts import audit
from convlab.accounts.models import User
from runs import events, reasons
from runs.models import Diagnosis, Experiment, Run, Target
from runs.services.diagnoses.plans import DiagnosisPlan, for_run, reachable
from runs.services.diagnoses.results import going_for
from runs.services.finish_run import stop_run
from runs.services.side_effects import refuse_side_effects
from runs.services.start_run import CannotStart, launch, new_run, require_variables

MOST_CALLS = 100_000  # Each round reads what the trial has played, so a trial must stay of modest size.


def diagnose_run(
    run: Run, by: User | None, cap: int, *, here: bool = False, allow_side_effects: bool = False
) -> Run | None:
    """The trial that diagnoses a run's failures, or None if none is left to diagnose."""
    if going := going_for(run):
        return going
    plan = for_run(run)
    return start(plan, by, cap, here=here, allow_side_effects=allow_side_effects) if plan.items else None


@transaction.atomic
def start(
    plan: DiagnosisPlan,
    by: User | None,
    cap: int,
    target: Target | None = None,
    *,
    here: bool = False,
    allow_side_effects: bool = False,
) -> Run:
    """Start a trial, on the plan's assistant unless a target is given. With `here`, no worker plays it."""
    like = plan.like
    assistant = target or (like.assistant if like and here else plan.assistant)
    if assistant is None:
        raise CannotStart(_("The workers cannot reach the assistant of that run any more. Choose another."))
    if not allow_side_effects:
        refuse_side_effects([assistant])
    judge = (like.judge if here else reachable(like.judge)) if like else None
    run = new_run(plan.suite, Run.Kind.TRIAL, assistant, by, judge=judge, here=here, partial=True)
    if like and judge:
        run.reference = like.reference
    run.urgent = len(plan.items) == 1  # Someone is watching the page.
    diagnoses = [item.diagnosis for item in plan.items]
    if not run.judge and any(diagnosis.subject_value().needs_judge for diagnosis in diagnoses):
        raise CannotStart(_("This has a judged check, but the suite has no judge."))
    subjects = (diagnosis.subject_value() for diagnosis in diagnoses)
    require_variables(run, ((subject.id, subject.variables) for subject in subjects))

    Suite.objects.select_for_update(no_key=True).get(pk=plan.suite.pk)  # A double click must not pay twice.
    if twin := _twin(plan, run):
        return twin
    run.save()
    for diagnosis in diagnoses:
        diagnosis.run, diagnosis.cap = run, min(cap, MOST_CALLS)
    Diagnosis.objects.bulk_create(diagnoses)
    link = Diagnosis.conversations.through
    link.objects.bulk_create(
        link(diagnosis_id=item.diagnosis.pk, conversation_id=pk)
        for item in plan.items
        for pk in item.explains
    )
    launch(run, [])
    audit.record(by, events.DIAGNOSING(target=run.assistant.name), run)
    return run


def _twin(plan: DiagnosisPlan, run: Run) -> Run | None:
    """An unfinished trial that is doing just this."""
    first = plan.items[0]
    same = Diagnosis.objects.filter(
        run__finished_at=None,
        run__assistant=run.assistant,
        case_id=first.diagnosis.case_id,
        kind=first.diagnosis.kind,
        key=first.diagnosis.key,
        farthest=first.diagnosis.farthest,
    )
    if first.explains:
        same = same.filter(conversations=first.explains[0])
    return next(
        (diagnosis.run for diagnosis in same if diagnosis.run.diagnoses.count() == len(plan.items)), None
    )


@transaction.atomic
def purge_diagnoses(conversations: Collection[int]) -> set[int]:
    """Blank the diagnoses that quote these conversations. Returns their experiments, to be purged too."""
    quoting = Diagnosis.objects.filter(
        Q(conversations__in=conversations) | Q(experiments__conversation__in=conversations)
    )
    ids = set(quoting.values_list("id", flat=True))
    for run_id in set(Diagnosis.objects.filter(pk__in=ids, cause="").values_list("run_id", flat=True)):
        stop_run(run_id, reasons.CANCELLED())
    Diagnosis.objects.filter(pk__in=ids).update(subject=None)
    return set(Experiment.objects.filter(diagnosis__in=ids).values_list("pk", flat=True))
