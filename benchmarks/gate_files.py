"""`convlab gate FILE` against the bare loop, each as a whole process.

python -m benchmarks.gate_files [--rounds N] [--skip-large]
"""

import argparse
import os
import statistics
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import mock, workload
from benchmarks.process import Cost, run

# Times the usual suite, conversations at once, and the greatest ratio aimed at.
_ROWS = [(1, 32, 1.35), (10, 128, 1.2)]
_LARGE = (100, 128, 1.2)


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
    run("benchmarks.workload", times, file)
    target = ("--base-url", url, "--model", mock.MODEL, "--concurrency", concurrency)
    bare, gate = [], []
    for _ in range(rounds):  # In turns, so that both meet the same load.
        bare.append(run("benchmarks.bare", url, times, concurrency))
        gate.append(run("convlab", "gate", file, *target, "--json", folder / "report.json"))
    limit, cost = _median(bare), _median(gate)
    turns = workload.TURNS * times
    return (
        f"| {workload.CASES * times} | {concurrency} | {limit.wall:.2f} s | {cost.wall:.2f} s "
        f"| {cost.wall / limit.wall:.2f}× | {aim}× | {1000 * cost.wall / turns:.2f} ms "
        f"| {1000 * cost.cpu / turns:.2f} ms | {cost.megabytes:.0f} MB |"
    )


def _median(costs: list[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


if __name__ == "__main__":
    main()
