"""`convlab gate FILE...`: no Django, no database, nothing stored."""

import argparse
import asyncio
import time
from collections.abc import Mapping
from contextlib import AsyncExitStack
from datetime import UTC, datetime

from convlab.commands import UsageError
from convlab.commands.gating import earlier_reports, garbage_collection, options
from convlab.commands.gating.case_files import Loaded, load
from convlab.commands.gating.interruption import Interruption
from convlab.commands.gating.playing import Playing
from convlab.commands.target_options import Endpoint, model_from
from runs.engine.breaker import Breaker
from runs.engine.caps import Caps
from runs.engine.checking import Judge
from runs.engine.judge import ModelJudge, RecentVerdicts
from runs.engine.unstored import UnstoredRun, interrupted
from runs.reports.recordings import Recordings
from runs.reports.report import Report
from runs.reports.values import About
from runs.targets.base import Model
from runs.targets.pace import local_pace
from runs.targets.registry import open_client, open_model

_UNMEASURED = "A gate on files cannot tell how well its judge agrees with people. The web app measures that."
_OTHER_TARGET = "The reused replies are those of another assistant: {}."


def gate(args: argparse.Namespace, interruption: Interruption) -> Report:
    earlier = earlier_reports.recordings(args)
    assistant, judge = earlier_reports.own_assistant(args, earlier), model_from(args, "judge")
    if not assistant:
        from convlab.commands.gating.stored_target import endpoint_named

        assistant = endpoint_named(args)
    options.check_prices(args, assistant.settings)
    selection = options.selection(args)
    loaded = load(args.files, selection)
    if not judge and (first := next((case.id for case in loaded.cases if case.needs_judge), None)):
        raise UsageError(f"The case {first} has a judged check: give --judge-url URL and --judge-model M.")
    about = About(
        suite=loaded.suite,
        target=assistant.name,
        judge=judge.name if judge else "",
        label=args.label,
        repeats=earlier_reports.repeats(args, earlier),
        partial=selection.partial,
        warnings=(*loaded.warnings, *([_UNMEASURED] if judge and loaded.references else [])),
        started_at=datetime.now(UTC),
    )
    report = Report(about)
    asyncio.run(_play(args, loaded, assistant, judge, earlier, report, interruption))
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
    earlier: Recordings | None,
    report: Report,
    interruption: Interruption,
) -> None:
    async with AsyncExitStack() as stack:
        client = None
        if not options.only_replays(args):
            pace = local_pace(assistant.per_minute) if assistant.per_minute else None
            client = open_client(assistant.settings, assistant.secrets, pace=pace)
            stack.push_async_callback(client.close)
        judges: Mapping[str, Judge] = {}
        if judge:
            model = open_model(judge.settings, judge.secrets)
            stack.push_async_callback(model.close)
            judges = _judges(model, judge.name, loaded.references)
        garbage_collection.resume()

        caps = Caps(tokens=args.token_cap, cost=args.cost_cap)
        run = UnstoredRun(client, concurrency=args.concurrency or assistant.concurrency, caps=caps)
        loop = asyncio.get_running_loop()
        interruption.defer(lambda: loop.call_soon_threadsafe(run.stop, interrupted()))
        stack.callback(interruption.defer)

        started = time.monotonic()
        playing = Playing(
            loaded.cases, run, judges, report, assistant.settings, earlier, diagnose=args.diagnose
        )
        await playing.play_all()
        await playing.diagnose(args.diagnose_cap)
        report.amend(seconds=round(time.monotonic() - started, 3))


def _judges(model: Model, identity: str, references: Mapping[str, str]) -> dict[str, Judge]:
    """The judge of each case. Files may differ in their reference text."""
    memory, breaker = RecentVerdicts(), Breaker()
    by_reference = {
        reference: ModelJudge(model, identity=identity, reference=reference, memory=memory, breaker=breaker)
        for reference in set(references.values())
    }
    return {id: by_reference[reference] for id, reference in references.items()}
