"""docs/checks.md says what the code does."""

import yaml

from cases.checks.registry import KINDS, parse_check
from cases.checks.vocabulary import vocabulary_for
from tests.needs import ROOT


def table(heading):
    section = (ROOT / "docs/checks.md").read_text("utf-8").split(f"\n## {heading}\n")[1].split("\n## ")[0]
    rows = [line.strip("|").split("|") for line in section.splitlines() if line.startswith("|")]
    return [[cell.strip(" `") for cell in row] for row in rows[2:]]


def test_the_table_of_checks_is_the_registry_with_examples_that_can_be_read():
    listed = [
        (parse_check(yaml.load(example, yaml.BaseLoader)).kind, label, passes)
        for example, label, passes in table("The checks")
    ]
    assert listed == [(kind, check.label, check.help) for kind, check in KINDS.items()]


def test_the_examples_of_matching_hold():
    rows = table("Matching")
    assert rows
    for rule, phrase, language, found_in, not_found_in in rows:
        vocabulary = vocabulary_for((), language)
        assert vocabulary.find(phrase, found_in), rule
        assert not vocabulary.find(phrase, not_found_in), rule
