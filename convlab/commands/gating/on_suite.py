"""`convlab gate --suite`: the frozen cases, played in this process and stored. Django must be up."""

import argparse

from django.db import transaction

from cases.values import Verdict
from convlab.commands import UsageError, probe_file
from convlab.commands.gating import earlier_reports, garbage_collection, options
from convlab.commands.gating.errors import say
from convlab.commands.gating.interruption import Interruption
from convlab.commands.gating.progress import progress
from convlab.commands.snapshots import assistant_of, secrets_of, snapshot_of
from convlab.commands.target_options import confirm_side_effects, model_from
from runs import reasons
from runs.engine.diagnosis.rounds import DEFAULT_CAP
from runs.models import Run
from runs.reports.costs import expected, expected_cost
from runs.reports.report import Report
from runs.reports.stored import report_of
from runs.services import forecasts
from runs.services.check_again import reuse_report
from runs.services.diagnoses.plans import for_run
from runs.services.diagnoses.start_diagnosis import diagnose_run
from runs.services.finish_run import stop_run
from runs.services.judge_trust import store_probe
from runs.services.lookup import selected_keys, suite_named
from runs.services.start_run import CannotStart, new_run, start_gate
from runs.worker.in_process import play_in_process
from runs.worker.leases import hold
from runs.worker.run_context import Keys


def gate(args: argparse.Namespace, interruption: Interruption) -> Report:
    try:
        run, keys, concurrency = _start(args)
    except CannotStart as error:
        raise UsageError(str(error)) from None
    interruption.defer()
    garbage_collection.resume()
    _play(run, keys, concurrency, interruption)
    if args.diagnose and not (interruption.happened or run.stopped):
        cap = args.diagnose_cap or DEFAULT_CAP
        plan = for_run(run)
        if trial := diagnose_run(run, None, cap, here=True, allow_side_effects=True):
            cost = expected_cost(forecasts.of_diagnosis(plan, run.assistant, cap, here=True))
            say(f"Diagnosing with at most {min(plan.greatest_cost, cap)} calls. {cost}")
            _play(trial, keys, concurrency, interruption)
    return report_of(run)


def _start(args: argparse.Namespace) -> tuple[Run, Keys, int]:
    earlier = earlier_reports.recordings(args)
    own, judge = earlier_reports.own_assistant(args, earlier), model_from(args, "judge")
    suite = suite_named(args.suite)
    assistant, concurrency = assistant_of(args, own)
    options.check_prices(args, assistant.settings_value())
    only = selected_keys(suite, options.selection(args))
    if args.diagnose:
        confirm_side_effects(args, assistant.name, assistant.settings_value())
    if args.judge_probe:
        result = probe_file.read(args.judge_probe, judge)
        assert judge
        store_probe(snapshot_of(judge), result)
    repeats, baseline = earlier_reports.repeats(args, earlier), earlier_reports.baseline(args)
    run = new_run(
        suite,
        Run.Kind.GATE,
        assistant,
        None,
        judge=snapshot_of(judge) if judge else None,
        here=True,
        variables=dict(args.var),
        label=args.label,
        repeats=repeats,
        need=options.need(args, repeats),
        fail_fast=args.fail_fast,
        token_cap=args.token_cap,
        cost_cap=args.cost_cap,
    )
    keys = Keys(
        assistant=secrets_of(own), per_minute=own.per_minute if own else None, judge=secrets_of(judge)
    )
    forecast = forecasts.of_gate(
        suite, assistant, only, repeats, judge=run.judge, at_most=options.may_spend_less(args)
    )
    with transaction.atomic():
        start_gate(run, only, baseline)
        if earlier:
            reuse_report(run, earlier, play_the_rest=not options.only_replays(args))
            hold(run.pk)  # Matching a large report takes a while.
    if text := expected(forecast.without_the_assistant() if options.only_replays(args) else forecast):
        say(text)
    return run, keys, concurrency


def _play(run: Run, keys: Keys, concurrency: int, interruption: Interruption) -> None:
    is_gate = run.kind == Run.Kind.GATE
    not_passed = run.conversations.filter(verdict__in=[Verdict.FAIL, Verdict.ERROR])
    with progress("Playing" if is_gate else "Diagnosing") as show:

        def on_progress(run: Run) -> None:
            if interruption.happened:  # It came just before `play_in_process` began to listen.
                stop_run(run.pk, reasons.CANCELLED())
            if is_gate:
                show(run.done, not_passed.count(), run.total)
            else:
                show(run.done, 0, 0)

        if not play_in_process(run, keys, concurrency=concurrency, on_progress=on_progress):
            interruption.happened = True
