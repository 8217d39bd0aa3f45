"""The figures that docs/checks.md gives for a real model's replies."""

from collections import Counter
from pathlib import Path

from benchmarks.reading import results_of, rows_of, verdict_of
from tests.needs import shared


def test_right_replies_pass_and_no_wrong_one_does():
    rows = rows_of(shared("data/real-replies/replies.jsonl"))
    passed = Counter(row["label"] for row in rows if verdict_of(results_of(row)) == "pass")
    assert Counter(row["label"] for row in rows) == {"right": 59, "both": 8, "wrong": 75}
    assert passed == {"right": 59}


def test_so_do_most_right_replies_of_the_second_set():
    rows = rows_of(Path(__file__).parent / "replies" / "granite.jsonl")
    passed = Counter(row["label"] for row in rows if verdict_of(results_of(row)) == "pass")
    assert Counter(row["label"] for row in rows) == {"right": 84, "both": 4, "wrong": 123}
    assert passed == {"right": 79}
