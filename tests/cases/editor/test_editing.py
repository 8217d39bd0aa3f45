import pytest

from cases import script
from cases.editor.actions import check_value
from cases.editor.draft_state import DraftState

WHOLE = {
    "user": "Two lines\r\nand <b>markup</b>",
    "also_said": ["Or so"],
    "means": "Spelled out",
    "sets": ["Classic"],
    "clears": ["seal"],
    "allows": ["Nova"],
    "tool_results": {"stock": "3"},
    "expect": [{"calls": {"name": "order", "with": {"count": 2}}}, {"not": {"mentions": ["a", "b"]}}],
    "examples": {"right": ["Yes"], "wrong": ["No"]},
    "branches": [{"when": [{"asks_back": True}], "turns": [{"user": "Classic", "stands_alone": True}]}],
}


def said(page):
    return [turn["user"] for turn in page.saved["turns"]]


def test_the_editor_holds_every_field_of_a_script():
    assert {*WHOLE, "stands_alone"} == set(script.Turn.model_fields)
    beside_the_script = {"id", "tags", "known_failure", "excuses", "until"}
    assert set(DraftState.model_fields) == set(script.Case.model_fields) - beside_the_script


def test_opening_a_frozen_case_changes_nothing_and_shows_its_text_as_text(opened):
    page = opened(WHOLE, frozen=True, title="T", goal="G", always=[{"max_words": 9}], language="de").do()
    assert page.saved == page.case.current.written
    assert (page.case.revision, page.case.changed) == (1, False)
    assert "<b>markup" not in page.html


def test_typing_follows_its_turn_when_turns_are_moved(opened):
    page = opened("one", "two", "three")
    third = page.turn(3)
    page.do("move", third, "up").do(typed={f"{third}-user": "THREE", "title": "Counting\0"})
    assert said(page) == ["one", "THREE", "two"]
    assert page.saved["title"] == "Counting\ufffd"


def test_turns_are_added_copied_deleted_and_brought_back(opened):
    page = opened(WHOLE).do("add", value="last")
    page.do("copy", page.turn(1))
    assert page.saved["turns"] == [WHOLE, WHOLE, {"user": "last"}]
    assert page.turn("1.1.1") != page.turn("2.1.1")
    page.do("delete", page.turn(1)).do("delete", page.turn(1))
    assert said(page) == ["last"]
    page.do("undo", value=page.panel.undo).do("insert", page.turn(1))
    assert page.saved["turns"] == [WHOLE, {"user": ""}, {"user": "last"}]


def test_a_blank_box_stays_on_the_page_but_not_in_the_draft(opened):
    page = opened("Hello")
    turn = page.turn(1)
    page.do("also_said", turn).do("also_said", turn).do(typed={f"{turn}-also_said-1": "Hi"})
    assert page.view(1).turn.also_said == ["", "Hi"]
    assert page.saved["turns"] == [{"user": "Hello", "also_said": ["Hi"]}]


@pytest.mark.parametrize(
    ("item", "field"),
    [("sets:Classic", "sets"), ("also_said:0", "also_said"), ("tool_results:stock", "tool_results")],
)
def test_one_item_of_a_turn_is_removed(opened, item, field):
    page = opened(WHOLE)
    page.do("remove", page.turn(1), item)
    assert page.saved["turns"] == [{name: value for name, value in WHOLE.items() if name != field}]


def test_a_turn_either_means_something_or_stands_alone(opened):
    page = opened("Hello", {"user": "And?", "stands_alone": True})
    turn = page.turn(2)
    page.do("means", turn).do(typed={f"{turn}-means": "What else?"})
    assert page.saved["turns"][1] == {"user": "And?", "means": "What else?"}
    assert page.do("stands_alone", turn, "yes").saved["turns"][1] == {"user": "And?", "stands_alone": True}


def test_a_branch_is_written_with_its_conditions_and_turns(opened):
    page = opened("Which seal?")
    page.do("branch", page.turn(1))
    branch = page.view(1).branches[0].branch.name
    page.do("check", branch, answers={"check-kind": "mentions", "check-phrases": "variant"})
    page.do("sets", page.turn("1.1.1"), "Classic", typed={f"{page.turn('1.1.1')}-user": "Classic"})
    when = [{"asks_back": True}, {"mentions": "variant"}]
    assert page.saved["turns"][0]["branches"] == [
        {"when": when, "turns": [{"user": "Classic", "sets": ["Classic"]}]}
    ]
    assert page.do("remove", page.turn(1), f"branches:{branch}").saved["turns"] == [{"user": "Which seal?"}]


def test_a_check_is_changed_in_its_place_and_a_refused_form_keeps_what_was_typed(opened):
    page = opened({"user": "Hi", "expect": [{"matches": "a"}, {"max_words": 9}]})
    turn, old = page.turn(1), check_value(page.view(1).checks[0].check)
    page.do("check", turn, old, answers={"check-kind": "matches", "check-text": "(unclosed"})
    assert "(unclosed</textarea>" in page.html
    page.do("check", turn, old, answers={"check-kind": "matches", "check-text": "b"})
    assert page.saved["turns"][0]["expect"] == [{"matches": "b"}, {"max_words": 9}]


def test_constraints_tool_results_and_checks_for_every_reply_have_forms(opened):
    page = opened({"user": "Hi", "sets": ["Nova"]})
    turn = page.turn(1)
    chosen = {"group0": "sets:Classic", "group1": "clears", "allows": ["Nova"]}
    page.do("constraints", turn, answers={f"constraints-{name}": value for name, value in chosen.items()})
    page.do("tool_result", turn, answers={"tool": "stock", "result": "3"})
    page.do("tool_result", turn, answers={"tool": "stock", "result": "4"})
    assert "already has a result" in page.html
    page.do("check", "always", answers={"check-kind": "avoids", "check-phrases": "sorry"})
    assert page.saved["always"] == [{"avoids": "sorry"}]
    assert page.saved["turns"] == [
        {
            "user": "Hi",
            "sets": ["Classic"],
            "clears": ["seal"],
            "allows": ["Nova"],
            "tool_results": {"stock": "3"},
        }
    ]


def test_selected_words_are_about_the_term_that_they_point_to(opened):
    page = opened("Hi")
    page.do("about", page.turn(1), "the S-120")
    assert page.saved["turns"][0]["expect"] == [{"about": "Classic"}]
    assert "several terms" in page.do("about", page.turn(1), "S-120 or S-520").session.refusal


def test_words_that_point_to_no_term_become_one_and_put_frozen_cases_behind(opened, suite):
    frozen = opened({"user": "Hi", "expect": [{"about": "Nova"}]}, frozen=True).case
    page = opened("Hi")
    assert page.do("about", page.turn(1), "Ultra").session.dialog.form["name"].value() == "Ultra"
    term = {"term-name": "Ultra", "term-group": "variant", "term-signs": "S-110"}
    assert "points to both" in page.do("about", page.turn(1), "Ultra", answers=term).html
    page.do("about", page.turn(1), "Ultra", answers=term | {"term-signs": "S-910"})
    assert page.saved["turns"][0]["expect"] == [{"about": "Ultra"}]
    assert suite.terms.get(name="Ultra").signs == ["S-910"]
    frozen.refresh_from_db()
    assert frozen.behind


def test_a_case_with_its_own_terms_keeps_a_new_one_to_itself(opened, suite):
    page = opened("Hi", terms=[{"name": "Mini"}]).do("term", answers={"term-name": "Maxi"})
    assert page.saved["terms"] == [{"name": "Mini"}, {"name": "Maxi"}]
    assert not suite.terms.filter(name="Maxi")
    assert "terms" not in page.do("use_suite_terms").saved


def test_examples_are_held_to_the_checks_as_they_are_typed(opened):
    page = opened({"user": "Which seal?", "sets": ["Classic"], "expect": [{"mentions": "S-120"}]})
    turn = page.turn(1)
    page.do("right", turn).do("right", turn, "S-120, not S-520").do("wrong", turn, "S-120 perhaps")
    assert [example.tried and str(example.tried) for example in page.view(1).examples] == [
        None,
        "Rejected, though it is right.",
        "Accepted, though it is wrong.",
    ]
    [allow] = page.view(1).pressing
    page.do(allow.offer.field, turn, allow.value).do("avoid", turn, "perhaps")
    assert [example.tried.as_intended for example in page.view(1).examples[1:]] == [True, True]


def test_warnings_stand_at_their_turns(opened):
    page = opened(
        {"user": "Hi", "expect": [{"mentions": "S-110"}, {"avoids": "S-110"}, {"about": "Clasic"}]},
        {"user": "And the housing seal?", "expect": [{"refers_to": "housing seal"}]},
    )
    assert {note.code for note in page.view(1).advice} == {"contradiction", "problem"}
    assert "give the answer away" in page.view(2).advice[0].text
    assert "cannot fail" in opened({"user": "Hi", "expect": [{"min_words": 0}]}).html


def test_what_cannot_be_added_is_refused_while_typing_is_saved(opened):
    page = opened("Hi")
    page.do("mention", page.turn(1), "  ", typed={"title": "Kept"})
    assert "nothing to look for" in page.session.refusal
    page.do("add", value="x" * (script.MAX_TEXT + 1))
    assert page.session.refused
    assert (page.saved["title"], said(page)) == ("Kept", ["Hi"])


def test_a_text_that_is_too_long_stays_on_the_page_until_it_is_shortened(opened):
    page = opened("Hi")
    box = f"{page.turn(1)}-user"
    page.do(typed={box: "x" * (script.MAX_TEXT + 1)})
    assert page.session.unsaved
    assert "Shorten it" in page.html
    assert len(page.view(1).turn.user) > script.MAX_TEXT
    assert said(page.do(typed={box: "short"})) == ["short"]


@pytest.mark.parametrize(
    ("do", "value"), [("dance", ""), ("expect", "{"), ("remove", "user"), ("remove", "user:0")]
)
def test_a_request_that_the_page_cannot_make_is_a_bad_one(opened, do, value):
    page = opened("Hi")
    assert page.post(do, page.turn(1), value).status_code == 400


def test_what_a_right_example_says_is_offered_to_allow_and_not_to_avoid(opened):
    page = opened(
        {"user": "I have a Classic.", "sets": ["Classic"], "examples": {"right": ["S-120, not S-520."]}}
    )
    assert [str(view.offer) for view in page.view(1).pressing] == ["Allow Nova in this reply"]
    assert "Must avoid S-520" not in [str(offer.offer) for offer in page.view(1).offers]
