"""Checks for agents go into a sheet and come back."""

import pytest

from cases.checks.registry import parse_check
from cases.formats.sheets import export
from cases.formats.sheets.check_text import check_text, read_check
from cases.models import Case, Suite
from cases.script import CaseFile
from cases.services.export import FORMATS
from convlab.imports.bases import exported
from convlab.imports.job import Import
from tests.support.imports import read, read_all, refusal

ARGUMENTS = {"seats": 2, "zip": "10115", "note": 'a; b | "c", d = e', "legs": [{"to": "Köln"}], "none": ""}
EXPECT = [
    {"affirms": ["refundable"]},
    {"calls": {"name": "book", "with": ARGUMENTS, "times": 1}},
    {"calls": "look"},
    {"calls_in_order": ["look", "book"]},
    {"cites": "https://example.com/a?b=1"},
    {"grounded": True},
    {"warn": {"any_of": [{"max_seconds": 2.5}, {"asks_back": False}]}},
    {"field": {"name": "handover", "is": False}},
    {"any_of": [{"mentions": ["sold out", "sorry"]}, {"not": {"calls": "wait"}}]},
]
OVERALL = [{"calls": {"name": "cancel", "times": 0}}, {"judge": "It stays polite; it never blames"}]
UNWRITABLE = {"not": {"any_of": [{"mentions": "a"}, {"mentions": "b"}]}}
FILE = {
    "convlab": 1,
    "always": [{"avoids": ["guarantee", "promise"]}, {"warn": {"max_words": 80}}],
    "cases": [
        {
            "id": "a",
            "always": [{"max_words": 99}],
            "overall": OVERALL,
            "turns": [{"user": "Book", "expect": EXPECT}, {"user": "Thanks"}],
        },
    ],
    "scenarios": [{"id": "s", "goal": "Fly", "reached_when": [{"calls": "book"}], "overall": OVERALL}],
}


def bring(name, data):
    return Import("Flights", read_all({name: data})).run()


def stored(**changes):
    bring(
        "a.json",
        CaseFile.model_validate(FILE | changes).model_dump_json(by_alias=True, exclude_defaults=True),
    )
    suite = Suite.objects.get()
    return suite, FORMATS["csv"].write(exported(suite, None, "csv", drafts=True))[0].decode("utf-8-sig")


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_every_check_for_agents_comes_back_from_a_sheet(format):
    file = CaseFile.model_validate(FILE)
    data, notes = getattr(export, f"to_{format}")(file)
    found = read(f"a.{format}", data)
    assert (tuple(found.cases), found.always) == (file.cases, file.always)
    assert format == "csv" or (tuple(found.scenarios), notes) == (file.scenarios, [])


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        (
            "Must call: book (seats=2, class = first, aisle) 1x",
            {"calls": {"name": "book", "with": {"seats": 2, "class": "first, aisle"}, "times": 1}},
        ),
        ("calls: fax2\xa0X0", {"calls": {"name": "fax2", "times": 0}}),
        ("calls: box2", {"calls": "box2"}),
        ("Calls in order: a -> b → c", {"calls_in_order": ["a", "b", "c"]}),
        ("max_seconds: 2,5", {"max_seconds": 2.5}),
        ("mentions: tea OR coffee", {"mentions": "tea OR coffee"}),
        ("calls: pay(sum = 1.10)", {"calls": {"name": "pay", "with": {"sum": "1.10"}}}),
    ],
)
def test_a_check_is_read_as_people_type_it(typed, written):
    assert read_check(typed).written() == written


@pytest.mark.parametrize(
    ("column", "cell", "says"),
    [
        ("overall_checks", "book a flight", "Write its kind first"),
        ("warn", "mentoins: a", "mentions"),
        ("calls", "look, book", "put | between calls"),
        ("calls", "book(2 seats)", "name = value"),
        ("calls_in_order", "book", "two or more"),
        ("any_of", "warn: mentions: a | calls: b", "cannot stand inside"),
    ],
)
def test_a_cell_that_is_no_check_is_refused_with_its_row(column, cell, says):
    message = refusal("a.csv", f'user,{column}\nHi,"{cell}"\n')
    assert says in message
    assert "2" in message


@pytest.mark.parametrize(
    "check", [UNWRITABLE, {"mentions": "a; b"}, {"calls": "f x2"}, {"judge": "a OR calls: b"}]
)
def test_a_check_that_would_come_back_as_another_is_not_written(check):
    assert check_text(parse_check(check)) is None


@pytest.mark.django_db
def test_an_edited_export_changes_only_its_edited_checks():
    case = FILE["cases"][0] | {"overall": [UNWRITABLE, *OVERALL]}
    suite, sheet = stored(cases=[case], always=[UNWRITABLE, *FILE["always"]])
    before = (Case.objects.get().draft, suite.always)
    bring("a.csv", sheet)
    assert (Case.objects.get().draft, Suite.objects.get().always) == before
    bring(
        "a.csv",
        sheet.replace("cancel x0", "cancel x1")
        .replace("look > book", "book > look")
        .replace("; promise", ""),
    )
    draft = Case.objects.get().draft
    assert draft["overall"] == [{"calls": {"name": "cancel", "times": 1}}, OVERALL[1], UNWRITABLE]
    assert draft["turns"][0]["expect"] == [*EXPECT[:3], {"calls_in_order": ["book", "look"]}, *EXPECT[4:]]
    assert sorted(map(str, Suite.objects.get().always)) == sorted(
        map(str, [{"avoids": "guarantee"}, FILE["always"][1], UNWRITABLE])
    )


@pytest.mark.django_db
def test_a_sheet_without_these_columns_takes_no_check_away_unseen():
    suite, _sheet = stored()
    before = Case.objects.get().draft
    bring("old.csv", "case,user,suite_checks\na,Book,\na,Thanks,\n")
    assert (Case.objects.get().draft, Suite.objects.get().always) == (before, suite.always)
    [item] = bring("old.csv", "case,user\na,Book it\n").plan.cases
    assert "lacks the checks that the sheet has no column for: affirms: refundable" in " ".join(item.remarks)
