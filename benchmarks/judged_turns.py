"""Four cases of six judged turns from a file, with an assistant and a judge that each take 500 ms.

python -m benchmarks.judged_turns
"""

import json
import statistics
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import mock
from benchmarks.process import run

_SECONDS, _TURNS, _ROUNDS = 0.5, 6, 3


def main() -> None:
    cases = [
        {
            "id": f"case-{case}",
            "turns": [
                {"user": f"Question {turn} of {case}?", "expect": [{"judge": "It is polite."}]}
                for turn in range(_TURNS)
            ],
        }
        for case in range(4)
    ]
    limit = (_TURNS + 1) * _SECONDS
    print("| the next turn | limit | playing | ratio | whole process |")
    print("|---" * 5 + "|")
    with mock.running(_SECONDS) as url, TemporaryDirectory() as folder:
        file, report = Path(folder, "cases.yaml"), Path(folder, "report.json")
        file.write_text(json.dumps({"convlab": 1, "suite": "Judged", "cases": cases}))
        targets = ("--base-url", url, "--model", mock.MODEL, "--judge-url", url, "--judge-model", mock.JUDGE)
        for name, options in (("goes beside the judge", ()), ("waits, under a cap", ("--token-cap", 10**9))):
            whole, playing = [], []
            for _ in range(_ROUNDS):
                whole.append(run("convlab", "gate", file, *targets, *options, "--json", report).wall)
                playing.append(json.loads(report.read_text())["seconds"])
            took, process = statistics.median(playing), statistics.median(whole)
            print(f"| {name} | {limit} s | {took:.2f} s | {took / limit:.2f}× | {process:.2f} s |")


if __name__ == "__main__":
    main()
