import random

import pytest

from cases import script
from cases.analysis.merge import merge
from cases.terms import Term


def case(turns, **fields):
    return script.Case(id="c", turns=[{"user": t} if isinstance(t, str) else t for t in turns], **fields)


@pytest.mark.parametrize(
    ("mine", "theirs", "merged"),
    [
        ("abcd", "Abc", "Abcd"),
        ("bc", "abC", "bC"),
        ("aXc", "aXcd", "aXcd"),
        ("Abc", "aBc", "ABc"),
        ("bca", "Abc", "bcA"),
        ("ac", "abXc", "aXc"),
        ("abcX", "abcXY", "abcXY"),
        ("abcXX", "abcX", "abcXX"),
        ("ac", "ac", "ac"),
        ("cab", "ac", "ca"),
    ],
)
def test_changes_to_different_turns_are_merged(mine, theirs, merged):
    for sides in ((mine, theirs), (theirs, mine)):
        result = merge(case("abc"), *map(case, sides))
        assert (result.value, result.clashes) == (case(merged), [])


@pytest.mark.parametrize(
    ("mine", "theirs", "place", "outcomes"),
    [
        ("AXc", "aYcd", "2", {"mine": "AXcd", "theirs": "AYcd"}),
        ("ac", "aYc", "2", {"mine": "ac", "theirs": "aYc"}),
        ("abcX", "abcY", "", {"mine": "abcX", "theirs": "abcY", "both": "abcYX"}),
        ("bac", "acb", "", {"mine": "bac", "theirs": "acb"}),
    ],
)
def test_a_clash_is_left_as_theirs_until_a_side_is_chosen(mine, theirs, place, outcomes):
    sides = [case("abc"), case(mine), case(theirs)]
    result = merge(*sides)
    [clash] = result.clashes
    assert (result.value, clash.place) == (case(outcomes["theirs"]), place)
    for side, outcome in outcomes.items():
        chosen = merge(*sides, {clash.key: side})
        assert (chosen.value, chosen.clashes) == (case(outcome), [])


def test_a_choice_does_not_hold_for_what_they_wrote_later():
    [clash] = merge(case("a"), case("X"), case("Y")).clashes
    assert merge(case("a"), case("X"), case("Z"), {clash.key: "mine"}).clashes


def turn(*words, **fields):
    return {"user": "Which seal?", "expect": [{"mentions": word} for word in words], **fields}


@pytest.mark.parametrize(
    ("mine", "theirs", "merged"),
    [
        (turn("a", "b"), turn("a", "c"), turn("a", "b", "c")),
        (turn(), turn("a", "c"), turn("c")),
        (turn("a", user="Reworded"), turn("a", "c"), turn("a", "c", user="Reworded")),
        (
            turn("a", tool_results={"x": "1"}),
            turn("a", tool_results={"y": ""}),
            turn("a", tool_results={"x": "1", "y": ""}),
        ),
        (turn("b"), turn("c"), None),
        (turn(), turn("c"), None),
        (turn("a", sets=["Classic"]), turn("a", sets=["Nova"]), None),
        (turn("a", means="The seal"), turn("a", stands_alone=True), None),
    ],
)
def test_one_turn_is_merged_part_by_part(mine, theirs, merged):
    result = merge(case([turn("a")]), case([mine]), case([theirs]))
    assert [clash.place for clash in result.clashes] == ([] if merged else ["1"])
    assert result.value == case([merged or theirs])


def test_a_check_stays_with_its_turn_when_that_is_reworded_beside_a_deleted_one():
    base = case(["Hello there", turn()])
    mine = case([turn(user="Which seal fits?"), "Thanks"])
    assert merge(base, mine, case(["Hello there", turn("a")])).value == case(
        [turn("a", user="Which seal fits?"), "Thanks"]
    )


def test_a_clash_in_a_branch_has_its_place():
    def branched(text):
        return case([{"user": "a", "branches": [{"when": [{"asks_back": True}], "turns": [{"user": text}]}]}])

    assert [clash.place for clash in merge(*map(branched, "xyz")).clashes] == ["1.1.1"]


def test_tags_and_terms_are_merged_as_sets():
    assert set(merge(*(case("a", tags=[tag]) for tag in "xyz")).value.tags) == {"y", "z"}
    terms = [Term(name="Nova"), Term(name="Nova", signs=["S-510"]), Term(name="Nova 2")]
    assert merge(*terms).value == Term(name="Nova 2", signs=["S-510"])


def test_too_many_turns_together_are_a_clash():
    base = [f"turn {number}" for number in range(script.MAX_TURNS - 1)]
    result = merge(case(base), case(["first", *base]), case([*base, "last"]))
    assert (len(result.clashes), result.value) == (1, case([*base, "last"]))


@pytest.mark.parametrize("seed", range(3))
def test_whatever_either_wrote_is_merged_or_stands_in_a_clash(seed):
    chance = random.Random(seed)

    def edited(side):
        turns = [turn(user=f"base{number}") for number in range(4)]
        for step in range(chance.randint(1, 3)):
            word, at = f"{side}{step}", chance.randrange(len(turns))
            match chance.choice(["reword", "check", "insert", "delete", "move"]):
                case "reword":
                    turns[at]["user"] = word
                case "check":
                    turns[at]["expect"].append({"mentions": word})
                case "insert":
                    turns.insert(at, turn(user=word))
                case "delete":
                    del turns[at]
                case "move":
                    turns.insert(chance.randrange(len(turns)), turns.pop(at))
        return case(turns)

    for _ in range(200):
        sides = {"mine": edited("mine"), "theirs": edited("theirs")}
        for side, written in sides.items():
            merged = repr(merge(case(f"base{n}" for n in range(4)), *sides.values(), otherwise=side).value)
            for word in (f"{side}{step}" for step in range(3)):
                assert merged.count(word) == repr(written).count(word), sides
