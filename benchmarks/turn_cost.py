"""The CPU time of a start and of each further turn, from the usual suite and ten times that.

The SDK loop is the bare loop through the openai SDK: what is left if convlab's own code costs nothing.

python -m benchmarks.turn_cost [--rounds N]
"""

import argparse
import os
import statistics
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import mock, workload
from benchmarks.process import run

_SMALL, _LARGE, _AT_ONCE = 1, 10, 128


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="the median of this many is shown")
    rounds = parser.parse_args().rounds
    with mock.running() as url, TemporaryDirectory() as folder:
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = folder
        for times in (_SMALL, _LARGE):
            run("benchmarks.workload", times, Path(folder, f"{times}.yaml"))
        _cpu(url, folder, _SMALL)  # This compiles the modules.
        measured = [(_cpu(url, folder, _SMALL), _cpu(url, folder, _LARGE)) for _ in range(rounds)]
    print("| | the start | each further turn |\n|---|---|---|")
    for name in measured[0][0]:
        small, large = (statistics.median(pair[size][name] for pair in measured) for size in (0, 1))
        turn = (large - small) / (workload.TURNS * (_LARGE - _SMALL))
        print(f"| {name} | {small - turn * workload.TURNS * _SMALL:.2f} s | {1000 * turn:.2f} ms |")


def _cpu(url: str, folder: str, times: int) -> dict[str, float]:
    target = ("--base-url", url, "--model", mock.MODEL, "--concurrency", _AT_ONCE)
    file, report = Path(folder, f"{times}.yaml"), Path(folder, "report.json")
    return {
        "bare loop": run("benchmarks.bare", url, times, _AT_ONCE).cpu,
        "SDK loop": run("benchmarks.sdk_loop", url, times, _AT_ONCE).cpu,
        "gate FILE": run("convlab", "gate", file, *target, "--json", report).cpu,
    }


if __name__ == "__main__":
    main()
