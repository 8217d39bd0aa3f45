"""Starting a run: one row per conversation, written in one transaction. The rows are the truth."""

from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Max, QuerySet
from django.db.models.functions import Now
from django.utils.translation import gettext as _

from cases import script
from cases.models import Case, Suite, Version
from cases.values import Verdict
from cases.variables import lookalikes, unmet_need
from convlab.accounts import audit
from convlab.accounts.models import User
from convlab.bulk_sql import batches, insert_rows
from runs import events
from runs.engine.judge_trust import JudgeStanding
from runs.engine.played import PlayedTurn
from runs.engine.scripted import wordings
from runs.models import Conversation, Run, RunCase, SuiteSettings, Target, TargetSnapshot, Turn
from runs.reports.baseline import Baseline
from runs.services.add_conversations import add_conversations
from runs.services.finish_run import finish_if_done
from runs.services.judge_trust import trust_of


class CannotStart(Exception):
    """Nothing was stored or sent. The message is for the person who asked."""


def new_run(
    suite: Suite,
    kind: str,
    assistant: Target | TargetSnapshot,
    by: User | None,
    *,
    judge: TargetSnapshot | None = None,
    here: bool = False,
    **fields: Any,
) -> Run:
    """An unsaved run with the suite's judge unless one is given. With `here`, no worker will touch it."""
    snapshot = assistant.snapshot() if isinstance(assistant, Target) else assistant
    if snapshot.target and snapshot.target.archived_at and not fields.get("replay_of"):
        raise CannotStart(_("The target %(name)s is archived.") % {"name": snapshot.name})
    if not judge and (usual := SuiteSettings.of(suite).judge) and not usual.archived_at:
        judge = usual.snapshot()
    return Run(
        suite=suite,
        kind=kind,
        started_by=by,
        target=snapshot.target,
        assistant=snapshot,
        judge=judge,
        judge_failing=bool(judge and trust_of(judge).standing == JudgeStanding.FAILING),
        reference=suite.reference if judge else "",
        held_until=Now() + settings.LEASE if here else None,
        **fields,
    )


def start_gate(run: Run, only: Collection[str] | None = None, baseline: Baseline | None = None) -> Run:
    """Play the suite's frozen cases, or those with these ids. A repeated request gets its first run.

    `baseline` is that of a report; a stored one is `run.baseline`.
    """
    _settle_allowances(run, baseline)
    if earlier := _already_started(run):
        return earlier
    frozen = _frozen_cases(run.suite)
    version = ("current_id", "current__kind", "current__turn_count", "current__wording_count")
    rows = frozen.values_list("id", "key", "behind", "current__needs_judge", *version, *script.UNMARKED)
    wanted = None if only is None else set(only)
    planned = []
    for case_id, key, behind, needs_judge, version_id, kind, turn_count, wording_count, *mark in rows:
        if wanted is None or key in wanted:
            if needs_judge:
                _need_judge(run, key)
            held = RunCase(case_id=case_id, version_id=version_id, kind=kind)
            held.known_failure, held.excuses, held.until = mark
            held.failed_before = list(baseline.failures.get(key, ())) if baseline else []
            planned.append((held, turn_count, wording_count))
            run.cases_behind += behind
    if alike := lookalikes([*run.suite.variables, *run.variables] if run.variables else ()):
        raise CannotStart(alike[0])
    if not run.replay_of:
        require_variables(run, _frozen_variables(run, frozen, wanted), frozen=True)
    run.partial = wanted is not None
    if not run.partial:
        run.drafts_left_out = run.suite.cases.filter(archived_at=None, changed=True).count()
    # Last time's failures go first, and then long scripts, so that the run does not end waiting for one.
    failed = _failed_last_time(run)
    in_order = sorted(planned, key=lambda plan: (plan[0].case_id not in failed, -plan[1]))
    try:
        with transaction.atomic():
            _save_with_cases(run, [held for held, _turns, _count in planned])
            launch(run, _gate_rows(run, [(held, count) for held, _turns, count in in_order]))
            if not run.replay_of:
                audit.record(run.started_by, events.GATE_STARTED(run=run.pk, suite=run.suite.name), run)
    except IntegrityError:
        if earlier := _already_started(run):
            return earlier
        raise
    return run


def check_whole_gate(run: Run) -> None:
    """Raise where a gate of every frozen case could not start, or would be of no use. Stores nothing."""
    frozen = _frozen_cases(run.suite)
    if not frozen.exists():
        raise CannotStart(_("The suite %(name)s has no frozen case.") % {"name": run.suite.name})
    if not run.judge and (key := frozen.filter(current__needs_judge=True).values_list("key").first()):
        _need_judge(run, *key)
    require_variables(run, _frozen_variables(run, frozen, None), frozen=True)
    if run.cost_cap:
        require_prices([run])


def _frozen_cases(suite: Suite) -> QuerySet[Case]:
    return suite.cases.filter(archived_at=None, current__isnull=False).order_by("id")


def _settle_allowances(run: Run, baseline: Baseline | None) -> None:
    if run.need and run.need > run.repeats:
        raise CannotStart(_("A wording cannot pass more often than it is repeated."))
    run.need = None if run.need == run.repeats else run.need
    if earlier := run.baseline:
        if (earlier.suite_id, earlier.kind) != (run.suite_id, Run.Kind.GATE) or not earlier.finished_at:
            raise CannotStart(_("The baseline must be a finished gate of the same suite."))
        run.baseline_from = earlier.created_at
    elif baseline:
        run.baseline_from = baseline.started_at


def _failed_last_time(run: Run) -> set[int]:
    """The cases that blocked the last whole gate on this target, or one that was played in part since."""
    gates = run.suite.runs.filter(kind=Run.Kind.GATE, target=run.target_id, finished_at__isnull=False)
    if not run.target_id:  # One that is given on the command line is known by its name.
        gates = gates.filter(assistant__name=run.assistant.name)
    played_whole = gates.filter(partial=False, stopped__isnull=True, replies_from=None)
    whole = played_whole.aggregate(last=Max("id"))["last"]
    since = gates.filter(pk__gte=whole or 0).order_by("-id").values_list("id", flat=True)[:10]
    return set(RunCase.objects.filter(run__in=list(since)).blocking().values_list("case", flat=True))


def baseline_of(run: Run) -> Baseline | None:
    """The report's baseline that a run was held to, for one that follows from it."""
    if run.baseline_id or not run.baseline_from:
        return None
    failures = {key: keys for key, keys in run.cases.values_list("case__key", "failed_before") if keys}
    return Baseline(started_at=run.baseline_from, failures=failures)


def keys_to_rerun(earlier: Run) -> set[str]:
    return set(earlier.cases.exclude(verdict=Verdict.PASS).values_list("case__key", flat=True))


def start_rerun(earlier: Run, by: User | None) -> Run:
    """Play again, as they are frozen today, the cases that did not pass."""
    if not (keys := keys_to_rerun(earlier)):
        raise CannotStart(_("Every case passed, so there is nothing to run again."))
    if not earlier.target:
        raise CannotStart(_("This run was started with its own address and key, which are not stored."))
    kept = {
        name: getattr(earlier, name)
        for name in ("label", "repeats", "variables", "need", "baseline", "token_cap", "cost_cap")
    }
    return start_gate(
        new_run(earlier.suite, Run.Kind.GATE, earlier.target, by, rerun_of=earlier, **kept),
        keys,
        baseline_of(earlier),
    )


@transaction.atomic
def start_trial(run: Run, case: Case, value: script.Case, history: Sequence[PlayedTurn] = ()) -> Run:
    """Try a script that holds its terms, ahead of other work. A chat goes on from its `history`."""
    if value.needs_judge:
        _need_judge(run, value.id)
    if lacking := sorted(run.assistant.settings_value().variables_needed - value.variables.keys()):
        message = _("The target needs the variable “%(name)s”. Give it a value under “%(fold)s”.")
        raise CannotStart(message % {"name": lacking[0], "fold": _("Variables and further checks")})
    run.urgent = run.partial = True
    held = RunCase(case=case, kind=value.kind)
    _save_with_cases(run, [held])
    rows = _rows(run, held, len(wordings(value)), script=value.dump())
    resumable = history if run.assistant.settings_value().stateless else ()
    turns = [Turn.of(rows[0], turn) for turn in resumable]
    launch(run, rows)
    Turn.objects.bulk_create(turns)
    audit.record_hourly(run.started_by, events.TRIED(case=case.key, target=run.assistant.name), case)
    return run


@transaction.atomic
def launch(run: Run, conversations: Iterable[Conversation]) -> None:
    """Store a new run with its conversations, and tell the workers."""
    if run.pk is None:
        run.save()
    add_conversations(run, conversations)
    finish_if_done(run)
    run.refresh_from_db(fields=["held_until"])


def require_variables(run: Run, given: Iterable[tuple[str, Container[str]]], *, frozen: bool = False) -> None:
    """`given` has the id and the variables of each script."""
    if unmet := unmet_need(run.assistant.settings_value().variables_needed, given):
        advice = _("Give it one there or in the suite’s settings.")
        raise CannotStart(" ".join([unmet, advice, *[_("Then freeze again.")] * frozen]))


def require_prices(runs: Iterable[Run]) -> None:
    """For runs under a cost cap."""
    snapshots = (snapshot for run in runs for snapshot in (run.assistant, run.simulator, run.judge))
    used = (snapshot.settings_value() for snapshot in snapshots if snapshot)
    if not any(target.has_prices for target in used):
        raise CannotStart(_("None of these targets has prices, so a cost cap would never be reached."))


def _frozen_variables(
    run: Run, frozen: QuerySet[Case], wanted: Container[str] | None
) -> Iterator[tuple[str, set[str]]]:
    for key, variables in frozen.values_list("key", "current__script__variables"):
        if wanted is None or key in wanted:
            yield key, {*(variables or ()), *run.variables}


def _already_started(run: Run) -> Run | None:
    earlier = Run.objects.filter(request_key=run.request_key).first() if run.request_key else None
    if earlier and (earlier.suite_id, earlier.target_id) != (run.suite_id, run.target_id):
        raise CannotStart(_("That request key has already started a run of another suite or target."))
    return earlier


def _need_judge(run: Run, key: str) -> None:
    if not run.judge:
        message = _("The case %(case)s has a judged check, but the suite has no judge.")
        raise CannotStart(message % {"case": key})


def _save_with_cases(run: Run, held: Sequence[RunCase]) -> None:
    run.save()
    for row in held:
        row.run_id = run.pk
    insert_rows(held)


def _gate_rows(run: Run, planned: Sequence[tuple[RunCase, int]]) -> Iterator[Conversation]:
    """Where the run has variables of its own, its rows hold the script that it plays."""
    for batch in batches(planned):
        versions = Version.objects.in_bulk([held.version_id for held, _count in batch if run.variables])
        for held, wording_count in batch:
            version = versions.get(held.version_id)
            yield from _rows(run, held, wording_count, script=version and version.value(run.variables).dump())


def _rows(run: Run, held: RunCase, wording_count: int, **fields: Any) -> list[Conversation]:
    return [
        Conversation(run_case_id=held.pk, wording=wording, repeat=repeat, **fields)
        for wording in range(wording_count)
        for repeat in range(1, run.repeats + 1)
    ]
