"""`convlab probe`: try a judge on replies that are clearly good or clearly bad."""

import argparse
import asyncio
import itertools
import sys
from pathlib import Path

from cases.values import Verdict
from convlab.commands import INCOMPLETE, UsageError, probe_file
from convlab.commands.arguments import positive_amount, whole_number
from convlab.commands.files import writable
from convlab.commands.gating.progress import progress
from convlab.commands.target_options import Endpoint, add_model_options, model_from
from convlab.terminal import harmless
from runs.engine.judge_probe import JudgeNotAsked, ProbeResult, probe, questions
from runs.engine.judge_trust import JudgeStanding
from runs.targets.pace import local_pace
from runs.targets.registry import open_model

_MISTAKES = {Verdict.PASS: "Let through", Verdict.FAIL: "Rejected", Verdict.ERROR: "No verdict"}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--target", metavar="NAME", help="a judge that was set up in the web app, which keeps the result")
    add_model_options(parser, "judge")
    add("--concurrency", metavar="N", type=whole_number(1, 1000), help="questions at once")
    add("--timeout", metavar="SECONDS", type=positive_amount, help="for each try (60)")
    add("--retries", metavar="N", type=whole_number(0, 10), help="after a time-out or a busy server (3)")
    add("--json", metavar="FILE", type=Path, help="write the result, for `convlab gate --judge-probe`")
    parser.set_defaults(price_in=None, price_out=None)


def run(args: argparse.Namespace) -> int:
    judge = _judge(args)
    if args.json:
        writable(args.json)
    try:
        result = asyncio.run(_ask(judge, args.concurrency or judge.concurrency))
    except JudgeNotAsked as outage:
        print(harmless(f"No result, since {outage}"), file=sys.stderr)
        return INCOMPLETE
    if args.target:
        _store(args.target, result)
    if args.json:
        probe_file.write(args.json, judge, result)
    for question, outcome in result.mistakes:
        reply = question.conversation[-1].reply
        print(f"{_MISTAKES[outcome.verdict]}: {reply and reply.text}\n  {question.sentence}")
        print(harmless(f"  {' '.join(str(outcome.reason).split())}"))
    print(harmless(result.trust.sentence(judge.name)))
    return 0 if result.trust.standing == JudgeStanding.TRUSTED else 1


def _judge(args: argparse.Namespace) -> Endpoint:
    own = model_from(args, "judge")
    if bool(own) == bool(args.target):
        raise UsageError("Name one judge: --judge-url URL with --judge-model M, or --target NAME.")
    if own:
        return own
    from convlab.commands.gating.stored_target import endpoint_named

    stored = endpoint_named(args)
    if not stored.settings.takes_instructions:
        raise UsageError(f"The target {stored.name} is no model that can judge.")
    return stored


async def _ask(judge: Endpoint, at_once: int) -> ProbeResult:
    pace = local_pace(judge.per_minute) if judge.per_minute else None
    model, answered = open_model(judge.settings, judge.secrets, pace=pace), itertools.count(1)
    with progress("Asking the judge", "replies") as show:

        async def count() -> None:
            show(next(answered), 0, len(questions()))

        try:
            return await probe(model, judge.settings, at_once, count)
        finally:
            await model.close()


def _store(name: str, result: ProbeResult) -> None:
    from runs.services.judge_trust import store_probe
    from runs.services.lookup import target_named

    store_probe(target_named(name).snapshot(), result)
