"""The `--json` reports that `--replay` and `--baseline` read."""

import argparse
import json
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from cases.transcript import Usage
from convlab.commands import UsageError
from convlab.commands.files import read_file
from convlab.commands.gating.options import only_replays
from convlab.commands.target_options import Endpoint, assistant_from
from runs.engine.forecast import Measured
from runs.engine.verdicts import CaseStanding
from runs.reports.baseline import Baseline
from runs.reports.recordings import Recordings
from runs.reports.values import About, CaseReport
from runs.targets.base import Secrets
from runs.targets.registry import parse_settings

_GLANCED_AT = {"target", "judge", "replayed", "partial", "stopped", "usage", "tokens_in", "tokens_out"}
_GLANCED_AT |= {"cases", "id", "standing", "conversations", "turns"}


class LastTime(NamedTuple):
    failed: set[str]
    measured: Measured | None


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


def last_time(args: argparse.Namespace, target: str) -> LastTime:
    """On files, last time is the report that `--json` is about to replace. It decides no verdict."""
    for path in filter(None, (args.json, args.replay, args.baseline)):
        with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
            if path.is_file():
                # Without its transcripts, which would take more memory than the gate.
                data = json.loads(path.read_bytes(), object_hook=_glance)
                failed = {case["id"] for case in data["cases"] if CaseStanding(case["standing"]).blocks}
                return LastTime(failed, _measured(data) if data["target"] == target else None)
    return LastTime(set(), None)


def _glance(data: dict[str, Any]) -> dict[str, Any]:
    return {key: data[key] for key in data.keys() & _GLANCED_AT}


def _measured(data: dict[str, Any]) -> Measured | None:
    """A report does not tell the judge's tokens from the assistant's."""
    if any(map(data.get, ("judge", "replayed", "partial", "stopped"))):
        return None
    replies = sum(len(played["turns"]) for case in data["cases"] for played in case["conversations"])
    return Measured(Usage.model_validate(data["usage"]), replies)


def repeats(args: argparse.Namespace, earlier: Recordings | None) -> int:
    """A replay takes every try of its report, since the first alone might pass where a later one failed."""
    return args.repeats or (earlier.about.repeats if earlier else 1)


def own_assistant(args: argparse.Namespace, earlier: Recordings | None) -> Endpoint | None:
    """Like `assistant_from`. With no TARGET it bears the report's name, and is never opened."""
    if not (earlier and only_replays(args)):
        return assistant_from(args)
    settings = parse_settings({"url": "http://replayed.invalid", "model": earlier.about.target or "-"})
    return Endpoint(settings, Secrets(), earlier.about.target)
