import pytest

from cases.checks.registry import KINDS, parse_check
from cases.script import Turn


@pytest.mark.parametrize(
    "written",
    [
        {"mentions": "007"},
        {"mentions": ["no"]},
        {"avoids": ["1.10", " *ring "]},
        {"contains": "\n"},
        {"min_words": 0},
        {"max_seconds": 2},
        {"max_seconds": 0.25},
        {"asks_back": False},
        {"calls": "order"},
        {"calls": {"name": "order"}},
        {"calls": {"name": "order", "with": {"count": "2", "to": {"floor": None}}}},
        {"not": {"not": {"calls": {"name": "order", "with": {"count": 2}}}}},
    ],
)
def test_a_check_is_written_as_it_was_read(written):
    assert repr(parse_check(written).written()) == repr(written)
    assert Turn(user="Hello", expect=[written]).dump()["expect"] == [written]


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        ("min_words", "3", 3),
        ("max_seconds", "2.5", 2.5),
        ("is_json", "true", True),
        ("asks_back", "false", False),
    ],
)
def test_numbers_and_truths_may_come_as_text(kind, text, value):
    assert parse_check({kind: text}).written() == {kind: value}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("mentions", "a kind with a value"),
        ({}, "a kind with a value"),
        ({"mention": "x"}, "There is no check “mention”. Did you mean “mentions”?"),
        ({"not": {"abuot": "x"}}, "Did you mean “about”?"),
        ({"constraint": "Classic"}, "There is no check “constraint”."),
        ({"mentions": "x", "avoids": "y"}, "its own list item"),
        ({"mentions": []}, "Give a word or phrase"),
        ({"mentions": None}, "Give a word or phrase"),
        ({"avoids": ["x", "*"]}, "“*” holds nothing to look for."),
        ({"about": ["Classic"]}, "about: Give one text."),
        ({"contains": ""}, "must not be empty"),
        ({"min_words": "-1"}, "whole number"),
        ({"min_words": "2.5"}, "whole number"),
        ({"max_words": True}, "whole number"),
        ({"max_seconds": "nan"}, "above zero"),
        ({"is_json": "perhaps"}, "Give true or false."),
        ({"calls": {"name": "order", "wiht": {}}}, "Did you mean “with”?"),
        ({"calls": {"with": {}}}, "Give the tool’s name."),
        ({"calls": {"name": "order", "with": "2"}}, "each argument’s name and value"),
        ({"calls": {"name": "order", "with": {" ": "2"}}}, "must not be empty"),
        ({"calls": {"name": "order", "times": "-1"}}, "whole number"),
        ({"calls_in_order": ["a", "a"]}, "each of them once"),
        ({"any_of": []}, "Give a list"),
        ({"any_of": [{"warn": {"mentions": "x"}}]}, "cannot stand inside"),
        ({"matches": "(a"}, "missing )"),
        ({"matches": "(?<=a)b"}, "not a pattern that RE2 can read"),
    ],
)
def test_a_bad_check_is_refused_with_its_cause_and_nothing_is_logged(data, message, capfd):
    with pytest.raises(ValueError) as refused:
        parse_check(data)
    assert message in str(refused.value)
    assert capfd.readouterr().err == ""


def test_endless_negation_is_refused():
    check = {}
    check["not"] = check
    with pytest.raises(ValueError, match="nested too deeply"):
        parse_check(check)


def test_every_kind_can_be_told_apart_in_a_form():
    assert len({kind.label for kind in KINDS.values()}) == len(KINDS)
