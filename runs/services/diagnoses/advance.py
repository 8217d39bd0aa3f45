"""Conducts diagnoses on the workers: each time that a trial's conversations are done, order the next."""

from collections import defaultdict
from collections.abc import Sequence

from runs.engine.diagnosis.finding import Finding
from runs.engine.diagnosis.lab import Order, key_of
from runs.engine.diagnosis.rounds import StudyProgress, next_round
from runs.engine.played import Played
from runs.models import Conversation, Diagnosis, Experiment, Run, Turn
from runs.services.add_conversations import add_conversations


def advance(run: Run) -> None:
    """Called with the trial locked, each time that all its conversations are done. It may add more."""
    going = list(run.diagnoses.filter(cause="").order_by("id"))
    if not going:
        return
    if reason := run.stop_reason:
        for diagnosis in going:
            _conclude(diagnosis, Finding(reason=reason, readings=diagnosis.reading_values()))
        return

    tries = _tries(run)
    calls_left = going[0].cap - sum(run.diagnoses.values_list("spent", flat=True))
    steps = next_round(
        [StudyProgress(diagnosis.study(), tries[diagnosis.pk], diagnosis.spent) for diagnosis in going],
        calls_left,
        resumable=run.assistant.settings_value().stateless,
    )
    experiments: list[Experiment] = []
    taken_over: list[Turn] = []
    for diagnosis, step in zip(going, steps, strict=True):
        if isinstance(step, Finding):
            _conclude(diagnosis, step)
        elif step:
            ordered = _order(diagnosis, step)
            experiments += ordered
            # A worker resumes a conversation that has turns, as it does after a crash.
            for experiment, start in zip(ordered, step.starts, strict=True):
                taken_over += [Turn.of(experiment.conversation, turn) for turn in start]
    if experiments:
        add_conversations(run, [experiment.conversation for experiment in experiments])
        Experiment.objects.bulk_create(experiments)
        Turn.objects.bulk_create(taken_over)


def _tries(run: Run) -> dict[int, dict[str, list[Played]]]:
    tries: dict[int, dict[str, list[Played]]] = defaultdict(lambda: defaultdict(list))
    rows = Experiment.objects.filter(diagnosis__run=run, diagnosis__cause="").order_by("pk")
    rows = rows.select_related("conversation").defer("conversation__script")
    for row in rows.prefetch_related("conversation__turns").iterator(500):
        tries[row.diagnosis_id][row.key].append(row.conversation.played())
    return tries


def _order(diagnosis: Diagnosis, order: Order) -> list[Experiment]:
    diagnosis.spent += order.cost
    diagnosis.readings = [reading.dump() for reading in order.readings] or diagnosis.readings
    diagnosis.save(update_fields=["spent", "readings"])
    script, key = order.script.dump(), key_of(order.script)
    return [
        Experiment(diagnosis=diagnosis, key=key, conversation=Conversation(script=script))
        for _ in order.starts
    ]


def _conclude(diagnosis: Diagnosis, finding: Finding) -> None:
    diagnosis.finding, diagnosis.cause, diagnosis.readings = finding.dump(), finding.cause, []
    diagnosis.save(update_fields=["finding", "cause", "readings"])
    _queue_for_review(diagnosis, finding.breaks)


def _queue_for_review(diagnosis: Diagnosis, keys: Sequence[str]) -> None:
    """One failed try of each script that broke a constraint becomes a candidate."""
    for key in keys:
        tries = Conversation.objects.filter(experiment__diagnosis=diagnosis, experiment__key=key)
        if failed := tries.filter(marks__endswith="f").order_by("id").first():
            failed.review_reason = Conversation.ReviewReason.PROBE
            failed.suspected_turn = failed.first_failed_turn
            failed.save(update_fields=["review_reason", "suspected_turn"])
