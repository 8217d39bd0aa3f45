"""The `--json` reports that `--replay` and `--baseline` read."""

import argparse
import json
from contextlib import suppress
from pathlib import Path

from convlab.commands import UsageError
from convlab.commands.files import read_file
from convlab.commands.gating.options import only_replays
from convlab.commands.target_options import Endpoint, assistant_from
from runs.reports.baseline import Baseline
from runs.reports.recordings import Recordings
from runs.reports.values import About, CaseReport
from runs.targets.base import Secrets
from runs.targets.registry import parse_settings


def read_report(path: Path, option: str) -> tuple[About, list[CaseReport]]:
    try:
        data = json.loads(read_file(path))
        return About.model_validate(data), [CaseReport.model_validate(case) for case in data["cases"]]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise UsageError(f"{option} needs a whole report that --json wrote, and {path} is not one.") from None


def recordings(args: argparse.Namespace) -> Recordings | None:
    return Recordings(*read_report(args.replay, "--replay")) if args.replay else None


def baseline(args: argparse.Namespace) -> Baseline | None:
    return Baseline.of(*read_report(args.baseline, "--baseline")) if args.baseline else None


def failed_last_time(args: argparse.Namespace) -> set[str]:
    """For `--fail-fast` on files, where last time is the report that `--json` is about to replace."""
    for path in filter(None, (args.json, args.replay, args.baseline) if args.fail_fast else ()):
        with suppress(UsageError):  # It decides only the order.
            if path.is_file():
                return {case.id for case in read_report(path, "--json")[1] if case.standing.blocks}
    return set()


def repeats(args: argparse.Namespace, earlier: Recordings | None) -> int:
    """A replay takes every try of its report, since the first alone might pass where a later one failed."""
    return args.repeats or (earlier.about.repeats if earlier else 1)


def own_assistant(args: argparse.Namespace, earlier: Recordings | None) -> Endpoint | None:
    """Like `assistant_from`. With no TARGET it bears the report's name, and is never opened."""
    if not (earlier and only_replays(args)):
        return assistant_from(args)
    settings = parse_settings({"url": "http://replayed.invalid", "model": earlier.about.target or "-"})
    return Endpoint(settings, Secrets(), earlier.about.target)
