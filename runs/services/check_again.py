"""“Check again”: a new run that holds earlier replies to today's frozen checks."""

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from cases.models import Version
from convlab.accounts import audit
from convlab.accounts.models import User
from convlab.bulk_sql import update_rows
from runs import events
from runs.engine.played import PlayedTurn
from runs.engine.scripted import wordings
from runs.models import Conversation, Run, Turn
from runs.models.conversations import RECORDED
from runs.reports.recordings import Recordings
from runs.services.finish_run import lock_runs
from runs.services.start_run import CannotStart, baseline_of, new_run, start_gate


@transaction.atomic
def check_again(earlier: Run, by: User | None) -> Run:
    """Nothing is sent to the assistant, and the earlier run stays as it is. Raises CannotStart."""
    if earlier.kind != Run.Kind.GATE or not earlier.finished_at:
        raise CannotStart(_("Only a gate that has finished can be checked again."))
    source = earlier.replay_of or earlier
    lock_runs([source.pk])
    if going := _unfinished_replay(source):
        return going
    kept = {name: getattr(source, name) for name in ("label", "repeats", "variables", "need", "baseline")}
    run = new_run(
        source.suite,
        Run.Kind.GATE,
        source.assistant,
        by,
        replay_of=source,
        replies_from=source.replies_from or source.created_at,
        **kept,
    )
    only = set(source.cases.values_list("case__key", flat=True)) if source.partial else None
    _link(start_gate(run, only, baseline_of(source)), source)  # No worker sees the rows before this commits.
    audit.record(by, events.CHECKED_AGAIN(run=source.pk), run)
    return run


def _unfinished_replay(source: Run) -> Run | None:
    """A second click joins the first, unless a case was frozen in between."""
    going = source.replays.filter(finished_at=None).order_by("id").last()
    if going and source.suite.cases.filter(current__created_at__gt=going.created_at).exists():
        return None
    return going


def _link(run: Run, source: Run) -> None:
    """Point each conversation at the one whose replies it gets."""
    fields = ("run_case__case", "wording", "repeat")
    earlier = {row[1:]: row[0] for row in source.conversations.values_list("id", *fields)}
    renumbered = _earlier_wordings(run, source)
    rows = [
        Conversation(
            pk=pk,
            replayed=True,
            replay_of_id=earlier.get((case, renumbered.get((case, wording), wording), repeat)),
        )
        for pk, case, wording, repeat in run.conversations.values_list("id", *fields)
    ]
    update_rows(rows, ["replayed", "replay_of"])


def _earlier_wordings(run: Run, source: Run) -> dict[tuple[int, int], int]:
    """By case and today's number. Adding or removing a wording shifts the numbers of the others."""
    worded = Version.objects.filter(pk__in=run.cases.values("version"), wording_count__gt=1)
    changed = source.cases.filter(case__current__in=worded).exclude(version=F("case__current"))
    found = {}
    for held in changed.select_related("version", "case__current"):
        assert held.version and held.case.current
        before, today = (
            [list(wording.values()) for wording in wordings(version.value())]
            for version in (held.version, held.case.current)
        )
        for number, words in enumerate(today):
            # A new one is answered by the script as written only where its branch is not taken.
            found[held.case_id, number] = before.index(words) if words in before else 0
    return found


def reuse_report(run: Run, recordings: Recordings, *, play_the_rest: bool) -> None:
    """Give a run that has not begun the replies of a report. What it cannot answer is played, or an error."""
    rows, turns = [], []
    for held in run.cases.select_related("case", "version").prefetch_related("conversations").iterator(200):
        assert held.version
        case = held.version.value(run.variables).model_copy(update={"id": held.case.key})
        for row in held.conversations.all():
            recording = recordings.find(case, row.wording, row.repeat)
            misfit = recording.misfit(case, row.wording)
            answers, row.end_reason = not misfit, misfit and misfit.dump()
            row.replayed = answers or not play_the_rest
            rows += [row] * row.replayed
            for number, said in enumerate(recording.exchanges if answers else (), 1):
                data = PlayedTurn(
                    number=number, user=said.user, reply=said.reply, variables=said.variables
                ).dump()
                turns.append(Turn(conversation=row, attempt=RECORDED, number=number, data=data))
    update_rows(rows, ["replayed", "end_reason"])
    Turn.objects.bulk_create(turns, 1000)
    if rows:
        run.replies_from = recordings.replies_from
        run.save(update_fields=["replies_from"])
