"""`convlab gate FILE` against the bare loop, each as a whole process.

python -m benchmarks.gate_files [--rounds N] [--skip-large]
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks import mock, workload

# Times the usual suite, conversations at once, and the greatest ratio aimed at.
_ROWS = [(1, 32, 1.6), (10, 128, 1.4)]
_LARGE = (100, 128, 1.4)


class _Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="the median of this many is shown")
    parser.add_argument("--skip-large", action="store_true", help="leave out 100 times the usual suite")
    args = parser.parse_args()
    print("| cases | at once | bare loop | gate FILE | ratio | aim | wall a turn | CPU a turn | memory |")
    print("|---" * 9 + "|")
    with mock.running() as url, TemporaryDirectory() as folder:
        # Both sides run from compiled modules, as after `pip install`, whatever this shell has set.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = folder
        _compare(url, Path(folder), *_ROWS[0], rounds=1)
        for row in _ROWS:
            print(_compare(url, Path(folder), *row, rounds=args.rounds), flush=True)
        if not args.skip_large:
            print(_compare(url, Path(folder), *_LARGE, rounds=1))


def _compare(url: str, folder: Path, times: int, concurrency: int, aim: float, *, rounds: int) -> str:
    file = folder / "cases.yaml"
    # In a process of its own, since a child's peak memory starts at its parent's.
    _run("benchmarks.workload", times, file)
    target = ("--base-url", url, "--model", mock.MODEL, "--concurrency", concurrency)
    bare, gate = [], []
    for _ in range(rounds):  # In turns, so that both meet the same load.
        bare.append(_run("benchmarks.bare", url, times, concurrency))
        gate.append(_run("convlab", "gate", file, *target, "--json", folder / "report.json"))
    limit, cost = _median(bare), _median(gate)
    turns = workload.TURNS * times
    return (
        f"| {workload.CASES * times} | {concurrency} | {limit.wall:.2f} s | {cost.wall:.2f} s "
        f"| {cost.wall / limit.wall:.2f}× | {aim}× | {1000 * cost.wall / turns:.2f} ms "
        f"| {1000 * cost.cpu / turns:.2f} ms | {cost.megabytes:.0f} MB |"
    )


def _run(module: str, *arguments: object) -> _Cost:
    """It must exit with 0, which for the gate means that every check ran and passed."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=Path(__file__).parents[1]) as process:
        _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - started
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return _Cost(wall, usage.ru_utime + usage.ru_stime, megabytes)


def _median(costs: list[_Cost]) -> _Cost:
    return _Cost(*map(statistics.median, zip(*costs, strict=True)))


if __name__ == "__main__":
    main()
