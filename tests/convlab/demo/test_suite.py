from collections import Counter

from cases.analysis.problems import problems, term_problems
from cases.formats.casefile import read, write_yaml
from cases.resolve import resolve
from cases.script import Kind, walk
from convlab.demo.suite import sample_suite


def test_the_suite_has_40_conversations_and_80_different_questions(language):
    cases = sample_suite(language).cases
    assert Counter(case.kind for case in cases) == {Kind.CONVERSATION: 40, Kind.QUESTION: 80}
    assert len({case.turns[0].user for case in cases if case.kind == Kind.QUESTION}) == 80
    assert len({case.title for case in cases}) == 120


def test_everything_can_be_frozen_and_needs_no_judge(language):
    suite = sample_suite(language)
    assert term_problems(suite.terms) == []
    for script in (*suite.cases, *suite.scenarios):
        assert problems(resolve(script, suite.defaults())) == []
    assert not any(case.needs_judge for case in suite.cases)


def test_every_later_turn_is_spelled_out_or_stands_alone(language):
    for case in sample_suite(language).cases:
        assert all(turn.means or turn.stands_alone for place, turn in walk(case.turns) if place != "1")


def test_the_suite_survives_the_case_file(language):
    suite = sample_suite(language)
    assert read(write_yaml(suite).encode(), "demo.yaml") == suite
