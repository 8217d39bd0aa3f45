import pytest

from runs.engine.scripted import wordings
from tests.support.pumps import TERMS, case_of
from tests.support.replies import play_against

INNER = {"when": [{"mentions": "year"}], "turns": [{"user": "From 2010."}]}
CLASSIC = {
    "user": "A Classic.",
    "also_said": ["The older variant."],
    "sets": ["Classic"],
    "branches": [INNER],
}
CASE = case_of(
    {
        "user": "Which seal?",
        "also_said": ["Seal number?"],
        "branches": [
            {"when": [{"asks_back": True}, {"mentions": "variant"}], "turns": [CLASSIC]},
            {"when": [{"asks_back": True}], "turns": [{"user": "No idea."}, {"user": "Just tell me."}]},
        ],
    },
    {"user": "Thanks.", "expect": [{"min_words": 1}]},
    terms=TERMS,
)


@pytest.mark.parametrize(
    ("replies", "places"),
    [
        (["Any variant will do.", "Bye"], ["1", "2"]),
        (["Which variant?", "S-110", "Bye"], ["1", "1.1.1", "2"]),
        (["Which variant?", "Which year?", "S-110", "Bye"], ["1", "1.1.1", "1.1.1.1.1", "2"]),
        (["Why?", "Which variant?", "S-110", "Bye"], ["1", "1.2.1", "1.2.2", "2"]),
    ],
)
async def test_the_first_branch_that_fits_is_played_and_the_script_goes_on(replies, places):
    played = await play_against(CASE, *replies)
    assert [(turn.number, turn.place) for turn in played.turns] == list(enumerate(places, 1))
    assert played.ending.ended == "script_end"
    assert played.turns[0].results == ()  # A condition is no check.


async def test_a_constraint_set_in_a_branch_stands_only_where_the_branch_was_taken():
    assert (await play_against(CASE, "Which variant?", "Fine", "Take S-510")).first_failed_turn == 3
    assert (await play_against(CASE, "Fine", "Take S-510")).first_failed_turn is None


async def test_a_condition_sees_what_its_turn_allows():
    branch = {"when": [{"about": "Classic"}], "turns": [{"user": "Good."}]}
    played = await play_against(
        case_of({"allows": ["Nova"], "branches": [branch]}, terms=TERMS), "S-110, not S-510", "Bye"
    )
    assert len(played.turns) == 2


async def test_each_wording_changes_one_turn_and_keeps_its_constraint():
    said = []
    for wording in range(len(wordings(CASE))):
        played = await play_against(CASE, "Which variant?", "Fine", "Bye", wording=wording)
        said.append([turn.user for turn in played.turns])
        assert played.turns[-1].standing == ("Classic",)
    assert said == [
        ["Which seal?", "A Classic.", "Thanks."],
        ["Seal number?", "A Classic.", "Thanks."],
        ["Which seal?", "The older variant.", "Thanks."],
    ]


@pytest.mark.parametrize("done", range(5))
async def test_a_conversation_resumed_from_stored_turns_ends_as_if_never_stopped(done):
    replies = ["Which variant?", "Which year?", "S-110", "S-510"]
    whole = await play_against(CASE, *replies)
    stored = type(whole).model_validate(whole.dump()).turns[:done]
    assert await play_against(CASE, *replies[done:], history=stored) == whole
