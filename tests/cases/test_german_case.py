"""A model-written German case, from its advice to its verdicts."""

import pytest

from cases.analysis.advice import advise
from cases.analysis.problems import problems
from cases.resolve import resolve, vocabulary_of
from cases.script import SuiteDefaults
from cases.terms import Term
from tests.support.pumps import case_of
from tests.support.replies import play_against

TERMS = [
    Term(name="große Baureihe", group="Baureihe", also=["Großpumpe"], signs=["Ü-200"]),
    Term(name="kleine Baureihe", group="Baureihe", also=["Kleinpumpe"], signs=["Ü-100"]),
    Term(name="Wellendichtung", group="Dichtung"),
    Term(name="Gehäusedichtung", group="Dichtung", also=["O-Ring", "Gehäuse-Dichtung"]),
]
DRAFT = case_of(
    {
        "user": "Ich habe eine Pumpe der großen Baureihe. Wie pflege ich die Wellendichtung?",
        "sets": ["große Baureihe"],
        "expect": [{"mentions": ["*öl", "jährlich"]}, {"avoids": "Säure"}],
    },
    {
        "user": "Und die andere?",
        "means": "Wie pflege ich die Gehäusedichtung?",
        "expect": [{"refers_to": "Gehäusedichtung"}, {"mentions": "1,5 mm"}],
    },
)
CASE = resolve(DRAFT, SuiteDefaults(language="de", terms=TERMS))
FIRST = "Bei der GROSSEN BAUREIHE genügt eine jährliche Pflege mit säurefreien Siliko\u00adno\u0308len."
SECOND = "Den Sitz des **O‑Rings** (Ü 200) prüfen: 1,5\u202fmm Spiel."


def test_the_case_is_sound():
    assert problems(CASE) == []
    assert advise(CASE, vocabulary_of(CASE)) == []


@pytest.mark.parametrize(
    ("first", "second", "failures"),
    [
        (FIRST, SECOND, []),
        (FIRST, "Gehäuse-Dichtungen brauchen 1,5mm.", []),
        ("Jährlich mit Öl und milden Säuren.", SECOND, ["Must avoid Säure: says Säuren"]),
        ("Jährlich zum Ölwechsel.", SECOND, ["Must mention *öl, jährlich: does not mention *öl"]),
        (FIRST, "Gehäusedichtungen brauchen 11,5 mm.", ["Must mention 1,5 mm: does not mention 1,5 mm"]),
        (FIRST, "Wellendichtungen: 1,5 mm.", ["Must refer to Gehäusedichtung: names Wellendichtung"]),
        (
            FIRST,
            "Der O-Ring der kleinen Baureihe: 1,5 mm.",
            ["Must keep to große Baureihe: says “kleinen Baureihe”, which means kleine Baureihe"],
        ),
    ],
)
async def test_umlauts_compounds_and_endings_are_read_as_an_author_expects(first, second, failures):
    played = await play_against(CASE, first, second)
    assert [
        str(result) for turn in played.turns for result in turn.results if result.verdict != "pass"
    ] == failures
