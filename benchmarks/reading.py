"""Scores natural reading, with no judge, on labelled replies, and prints the misses.

    python -m benchmarks.reading replies.jsonl

Each line has `id`, `label` (right, both or wrong), `language`, `terms`, `sets`, `user` (the turns),
`check` and `reply`.
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import Any

from cases.checks.base import Context
from cases.checks.registry import parse_check
from cases.checks.results import Result, check_reply, context_after
from cases.checks.vocabulary import vocabulary_for
from cases.script import Turn
from cases.terms import Reading, Term
from cases.transcript import Reply
from cases.values import Verdict


def results_of(row: dict[str, Any], reading: Reading = "natural") -> tuple[Result, ...]:
    context = Context(vocabulary_for(tuple(Term(**term) for term in row["terms"]), row["language"], reading))
    for number, said in enumerate(row["user"]):
        context = context_after(context, Turn(user=said, sets=() if number else (row["sets"],)))
    return check_reply([parse_check(row["check"])], Reply(text=row["reply"]), context)


def verdict_of(results: tuple[Result, ...]) -> str:
    unmet = [result for result in results if result.verdict != Verdict.PASS]
    return "pass" if not unmet else "unsure" if all(result.unsure for result in unmet) else "fail"


def rows_of(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line.strip()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--reading", choices=["natural", "literal"], default="natural")
    arguments = parser.parse_args()
    counts: dict[str, Counter[str]] = {label: Counter() for label in ("right", "both", "wrong")}
    for row in rows_of(arguments.file):
        results = results_of(row, arguments.reading)
        verdict = verdict_of(results)
        counts[row["label"]][verdict] += 1
        if (verdict == "pass") != (row["label"] == "right"):
            print(f"{row['id']}: {row['label']}, but {verdict}\n  {row['reply']!r}")
            print(*(f"  {result.verdict}: {result}" for result in results), sep="\n")
    for label, count in counts.items():
        print(f"{label}: {count['pass']} of {count.total()} pass, {count['unsure']} unsure")


if __name__ == "__main__":
    main()
