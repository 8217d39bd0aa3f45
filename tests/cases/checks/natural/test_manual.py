"""The tables of docs/natural-reading.md are true."""

import re
from pathlib import Path

import pytest

from benchmarks.reading import results_of
from cases.checks.vocabulary import vocabulary_for

PAGE = (Path(__file__).parents[4] / "docs" / "natural-reading.md").read_text("utf-8")
VALUES = re.findall(r"(?m)^\| `(.+?)` \| (en|de) \| (.+?) \| (.+?) \|$", PAGE)
REPLIES = re.findall(r"(?m)^\| (.+?) \| (pass|fail): (.+?) \|$", PAGE)
PLANS = [
    {"name": "Starter", "group": "plan", "signs": ["10 GB"]},
    {"name": "Business", "group": "plan", "signs": ["250 GB"]},
]


def test_both_tables_are_found():
    assert VALUES and REPLIES


@pytest.mark.parametrize(("sought", "language", "holding", "lacking"), VALUES)
def test_a_value_is_found_where_the_manual_says(sought, language, holding, lacking):
    vocabulary = vocabulary_for((), language, "natural")
    texts = re.findall("`(.+?)`", holding + lacking)
    assert [text for text in texts if vocabulary.find(sought, text)] == re.findall("`(.+?)`", holding)


@pytest.mark.parametrize(("reply", "verdict", "reason"), REPLIES)
def test_a_contrast_gets_the_manuals_verdict_and_shows_the_rivals_words(reply, verdict, reason):
    row = {"language": "en", "terms": PLANS, "sets": "Starter", "user": ["Hi"], "check": {"min_words": 1}}
    constraint = results_of(row | {"reply": reply})[-1]
    assert (constraint.verdict, constraint.unsure) == (verdict, False)
    assert str(constraint.reason).startswith(reason)
    shown = [reply[start:end] for start, end in constraint.evidence]
    assert shown == re.findall("Business|250 GB", reply)
