"""The result of `convlab probe` as a file, by which a pipeline with no database knows its judge."""

import json
from pathlib import Path

from convlab.commands import UsageError
from convlab.commands.files import read_file
from convlab.commands.target_options import Endpoint
from runs.engine.judge_probe import ProbeResult


def write(path: Path, judge: Endpoint, result: ProbeResult) -> None:
    data = {"judge": judge.name, "standing": result.trust.standing, **result.counts, "probe": result.dump()}
    try:
        path.write_text(json.dumps(data, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from None


def read(path: Path, judge: Endpoint | None) -> ProbeResult:
    if not judge:
        raise UsageError("--judge-probe needs --judge-url and --judge-model.")
    try:
        result = ProbeResult.model_validate(json.loads(read_file(path))["probe"])
    except (ValueError, LookupError, TypeError):
        raise UsageError(f"{path} was not written by `convlab probe --json`.") from None
    if not result.is_of(judge.settings):
        raise UsageError(
            f"{path} is the probe of another address, model, parameters or release. Probe it again."
        )
    return result
