import pytest

from cases.analysis.diff import differences
from cases.script import Case, Turn

FIRST, SECOND, THIRD = (
    {"user": text} for text in ("I have a Classic.", "Which seals?", "And the other one?")
)


def case(*turns, **fields):
    return Case.model_validate({"id": "a", "turns": turns, **fields})


def told(old, new):
    marks = {"added": "[+{}]", "removed": "[-{}]", "same": "{}"}
    return {
        f"{difference.heading} {difference.note}".strip(): [
            f"{line.label}: " + "".join(marks[how].format(text) for how, text in line.pieces)
            for line in difference.lines
        ]
        for difference in differences(old, new)
    }


def test_equal_scripts_have_no_difference():
    assert told(case(FIRST, SECOND), case(FIRST, SECOND)) == {}


def test_a_changed_check_is_a_sentence_with_the_changed_word_marked():
    old, new = (case({**SECOND, "expect": [{"mentions": part}]}) for part in ("S-110", "S-120"))
    assert told(old, new) == {"Turn 1": ["User: Which seals?", "Check: Must mention [-S-110][+S-120]"]}


def test_an_inserted_turn_changes_no_other():
    assert told(case(FIRST, THIRD), case(FIRST, SECOND, THIRD)) == {"Turn 2 Added": ["User: [+Which seals?]"]}


def test_a_removed_turn_is_shown_with_its_old_number():
    assert told(case(FIRST, SECOND, THIRD), case(FIRST, THIRD)) == {
        "Turn 2 Removed": ["User: [-Which seals?]"]
    }


def test_a_moved_turn_is_not_removed_and_added():
    assert list(told(case(FIRST, SECOND, THIRD), case(THIRD, FIRST, SECOND))) == ["Turn 1 Moved, was turn 3"]


def test_a_turn_that_is_reworded_beside_a_new_one_is_recognised():
    new = case({"user": "Hello"}, {"user": "I have a Nova."})
    assert told(case(FIRST), new) == {
        "Turn 1 Added": ["User: [+Hello]"],
        "Turn 2": ["User: I have a [-Classic][+Nova]."],
    }


def test_a_new_sign_of_an_embedded_term_is_named():
    old, new = (case(FIRST, terms=[{"name": "Nova", "signs": signs}]) for signs in ([], ["S-510"]))
    assert told(old, new) == {"The term Nova": ["Sign: [+S-510]"]}


CHANGES = {
    "user": "Other words",
    "also_said": ["Hi"],
    "means": "Spelled out",
    "stands_alone": True,
    "sets": ["Nova"],
    "clears": ["variant"],
    "allows": ["Nova"],
    "tool_results": {"stock": ""},
    "expect": [{"calls": {"name": "stock", "with": {"part": "S-110"}}}],
    "examples": {"wrong": ["No idea"]},
    "branches": [{"when": [{"asks_back": True}], "turns": [SECOND]}],
}


@pytest.mark.parametrize("name", Turn.model_fields)
def test_no_field_of_a_turn_changes_unseen_or_as_json(name):
    lines = [
        line for lines in told(case(FIRST), case({**FIRST, name: CHANGES[name]})).values() for line in lines
    ]
    assert any("[+" in line for line in lines)
    assert not any("{" in line for line in lines)


def test_neighbouring_words_that_changed_read_as_one_change():
    old, new = (
        Case(id="c", turns=[{"user": f"Which housing seal {words}?"}])
        for words in ("do I need", "fits my pump")
    )
    [line] = differences(old, new)[0].lines
    assert [piece.text for piece in line.pieces] == ["Which housing seal ", "do I need", "fits my pump", "?"]
