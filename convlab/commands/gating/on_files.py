"""`convlab gate FILE...`: no Django, no database, nothing stored."""

import argparse
import asyncio
import time
from collections.abc import Mapping
from contextlib import AsyncExitStack
from datetime import UTC, datetime
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from cases.variables import unmet_need
from convlab.commands import UsageError
from convlab.commands.gating import earlier_reports, garbage_collection, options
from convlab.commands.gating.case_files import Loaded, load
from convlab.commands.gating.errors import say
from convlab.commands.gating.interruption import Interruption
from convlab.commands.gating.playing import Playing, PlayPlan
from convlab.commands.target_options import Endpoint, confirm_side_effects, model_from
from runs.engine.breaker import Breaker
from runs.engine.caps import Caps
from runs.engine.forecast import Calls, Party, calls_of_case, forecast
from runs.engine.judge_trust import JudgeStanding, Trust
from runs.engine.unstored import UnstoredRun, interrupted
from runs.reports.costs import expected
from runs.reports.report import Report
from runs.reports.values import About
from runs.targets.base import Model
from runs.targets.pace import local_pace
from runs.targets.registry import open_client, open_model

if TYPE_CHECKING:
    from runs.engine.judge import ModelJudge

_FIRST_REQUESTS = 0.1  # Seconds, by which they have left and there is nothing to do but wait.
_OTHER_TARGET = "The reused replies are those of another assistant: {}."


def gate(args: argparse.Namespace, interruption: Interruption) -> Report:
    earlier = earlier_reports.recordings(args)
    assistant, judge = earlier_reports.own_assistant(args, earlier), model_from(args, "judge")
    if not assistant:
        from convlab.commands.gating.stored_target import endpoint_named

        assistant = endpoint_named(args)
    options.check_prices(args, assistant.settings)
    trust = Trust()
    if args.judge_probe:
        from convlab.commands import probe_file

        trust = probe_file.read(args.judge_probe, judge).trust
    selection = options.selection(args)
    loaded = load(args.files, selection, dict(args.var))
    needed = () if options.only_replays(args) else assistant.settings.variables_needed
    if unmet := unmet_need(needed, ((case.id, case.variables) for case in loaded.cases)):
        raise UsageError(f"{unmet} Give it one under “variables:”, or with --var NAME=VALUE.")
    if not judge and (first := next((case.id for case in loaded.cases if case.needs_judge), None)):
        raise UsageError(f"The case {first} has a judged check: give --judge-url URL and --judge-model M.")
    repeats, baseline = earlier_reports.repeats(args, earlier), earlier_reports.baseline(args)
    about = About(
        suite=loaded.suite,
        target=assistant.name,
        judge=judge.name if judge else "",
        label=args.label,
        repeats=repeats,
        need=options.need(args, repeats),
        baseline_from=baseline.started_at if baseline else None,
        partial=selection.partial,
        warnings=tuple(loaded.warnings),
        started_at=datetime.now(UTC),
    )
    if args.diagnose:
        confirm_side_effects(args, assistant.name, assistant.settings)
    report = Report(about)
    last = earlier_reports.last_time(args, assistant.name)
    reckon = partial(
        forecast,
        assistant=Party(assistant.name, assistant.settings),
        judge=Party(judge.name, judge.settings) if judge else None,
        reference=max(map(len, loaded.references.values()), default=0),
        measured=last.measured,
    )
    calls = sum(map(calls_of_case, loaded.cases), Calls()) * repeats
    ahead = reckon(
        calls.at_most() if options.may_spend_less(args) else calls, same_work=not selection.partial
    )
    if text := expected(ahead.without_the_assistant() if options.only_replays(args) else ahead):
        say(text)
    plan = PlayPlan(earlier, baseline, last.failed, args.fail_fast, args.diagnose, reckon)
    asyncio.run(_play(args, loaded, assistant, judge, trust, plan, report, interruption))
    if report.usage.cost:
        report.amend(
            unpriced=tuple(used.name for used in (assistant, judge) if used and not used.settings.has_prices)
        )
    if earlier and (report.reused or options.only_replays(args)):
        report.amend(replayed=True, replies_from=earlier.replies_from)
        if earlier.about.target != assistant.name:
            report.amend(warnings=(*report.about.warnings, _OTHER_TARGET.format(earlier.about.target)))
    return report


async def _play(
    args: argparse.Namespace,
    loaded: Loaded,
    assistant: Endpoint,
    judge: Endpoint | None,
    trust: Trust,
    plan: PlayPlan,
    report: Report,
    interruption: Interruption,
) -> None:
    async with AsyncExitStack() as stack:
        client = None
        if not options.only_replays(args):
            pace = local_pace(assistant.per_minute) if assistant.per_minute else None
            client = open_client(assistant.settings, assistant.secrets, pace=pace)
            stack.push_async_callback(client.close)
        judges: Mapping[str, ModelJudge] = {}
        if judge:
            model = open_model(judge.settings, judge.secrets)
            stack.push_async_callback(model.close)
            judges = _judges(model, judge.name, loaded.references, trust)
        garbage_collection.resume()

        caps = Caps(tokens=args.token_cap, cost=args.cost_cap)
        concurrency = args.concurrency or assistant.concurrency
        run = UnstoredRun(
            client, concurrency=concurrency, caps=caps, side_effects=assistant.settings.side_effects
        )
        loop = asyncio.get_running_loop()
        interruption.defer(lambda: loop.call_soon_threadsafe(run.stop, interrupted()))
        stack.callback(interruption.defer)
        # The summary's library loads while the assistant thinks; in a thread, so that no reply seems slower.
        load_summary = partial(loop.run_in_executor, None, import_module, "runs.reports.as_text")
        stack.callback(loop.call_later(_FIRST_REQUESTS, load_summary).cancel)

        started = time.monotonic()
        playing = Playing(loaded.cases, run, judges, report, assistant.settings, plan)
        await playing.play_all()
        await playing.diagnose(args.diagnose_cap)
        report.amend(seconds=round(time.monotonic() - started, 3))
        mattered = any(judge.asked or judge.failing for judge in judges.values())
        if mattered or any(case.needs_judge for case in loaded.cases):
            report.note_judge(trust)


def _judges(
    model: Model, identity: str, references: Mapping[str, str], trust: Trust
) -> dict[str, "ModelJudge"]:
    """The judge of each case. Files may differ in their reference text."""
    from runs.engine.judge import ModelJudge, RecentVerdicts

    memory, breaker, failing = RecentVerdicts(), Breaker(), trust.standing == JudgeStanding.FAILING
    by_reference = {
        reference: ModelJudge(
            model, identity=identity, reference=reference, memory=memory, breaker=breaker, failing=failing
        )
        for reference in set(references.values())
    }
    return {id: by_reference[reference] for id, reference in references.items()}
