import pytest
from django.core.exceptions import ValidationError

from cases.analysis.term_matches import try_sentence
from cases.forms.terms import GroupForm, TermForm
from cases.models import Scenario
from cases.services.bulk import freeze_drafts, refreeze
from cases.services.bulk_storage import add_drafts
from cases.services.term_impact import impact_of
from cases.services.terms import TermChange, add_term, change_terms, frozen_with
from cases.terms import Term
from tests.support.library import asking, change_term, edit_draft, fresh


def test_a_changed_term_flags_only_the_cases_that_use_it_and_keeps_their_meaning(suite):
    user, other = asking(suite, "a"), asking(suite, "b", {"about": "shaft seal"})
    own = asking(suite, "c", terms=[{"name": "Classic"}])
    before = user.current.script
    assert frozen_with(suite, ["Classic"]) == frozen_with(suite, ["Nova"]) == [user.pk]
    assert change_term(suite, "Nova", signs=("S-999",)) == 1
    assert [fresh(case).behind for case in (user, other, own)] == [True, False, False]
    assert fresh(user).current.script == before


def test_changing_a_term_back_clears_the_flag(suite):
    case = asking(suite, "a")
    change_term(suite, "Classic", name="Heritage")
    change_term(suite, "Heritage", name="Classic")
    assert not fresh(case).behind


@pytest.mark.parametrize(
    ("check", "term", "behind"),
    [
        ({"about": "Classic"}, Term(name="Ultra", group="variant"), True),
        ({"about": "Classic"}, Term(name="impeller", group="wheel"), False),
        ({"mentions": "Impeller"}, Term(name="impeller", also=("wheel",)), True),
        ({"not": {"avoids": ["x", "s110"]}}, Term(name="S-110"), True),
    ],
)
def test_a_new_term_flags_a_case_if_it_is_a_rival_or_one_of_its_phrases(suite, check, term, behind):
    case = asking(suite, "a", check)
    assert impact_of(suite, TermChange(new=(term,))).frozen.ids == [case.pk] * behind
    add_term(suite, term, None)
    assert fresh(case).behind == behind


def test_a_term_that_changes_its_group_flags_the_cases_of_both(suite):
    cases = [asking(suite, "a"), asking(suite, "b", {"about": "shaft seal"})]
    change_term(suite, "Nova", group="seal")
    assert all(fresh(case).behind for case in cases)


def test_refreezing_leaves_an_unfinished_draft_alone(suite):
    case = asking(suite, "a")
    edit_draft(case, title="Half done")
    change_term(suite, "Classic", name="Heritage")
    assert refreeze(suite, [case.pk], None).done == 1
    case = fresh(case)
    assert (case.current.number, case.behind, case.changed) == (2, False, True)
    assert "title" not in case.current.script
    assert case.draft["title"] == "Half done"
    assert (
        case.current.script["turns"][0]["expect"]
        == case.draft["turns"][0]["expect"]
        == [{"about": "Heritage"}]
    )


def test_a_rename_reaches_scenarios_and_makes_no_draft_look_edited(suite):
    case = asking(suite, "a")
    scenario = Scenario.objects.create(
        suite=suite, key="s", written={"id": "s", "goal": "G", "sets": ["Classic"]}
    )
    change_term(suite, "Classic", name="Heritage")
    assert fresh(scenario).written["sets"] == ["Heritage"]
    assert not fresh(case).changed
    assert fresh(case).revision == case.revision + 1  # An open editor cannot write the old name back unseen.


def test_a_rename_reaches_more_cases_than_sqlite_takes_in_one_condition(suite):
    written = asking(suite, "a").draft_value()
    copies = (written.model_copy(update={"id": f"copy-{number}"}) for number in range(1000))
    freeze_drafts(suite, [case.pk for case in add_drafts(suite, copies, None, "imported")], None)
    assert change_term(suite, "Classic", name="Heritage") == 1001


def test_a_name_that_is_used_again_means_the_new_term_only_in_later_versions(suite):
    early = asking(suite, "a")
    change_term(suite, "Classic", name="Heritage")
    change_term(suite, "Nova", name="Classic")
    late = asking(suite, "b")
    add_term(suite, Term(name="Ultra", group="variant"), None)
    refreeze(suite, [early.pk, late.pk], None)
    checks = [fresh(case).current.script["turns"][0]["expect"] for case in (early, late)]
    assert checks == [[{"about": "Heritage"}], [{"about": "Classic"}]]


def test_a_renamed_group_is_carried_into_checks(suite):
    case = asking(suite, "a", {"assumes_no": "variant"})
    change_terms(suite, TermChange.of_group(suite.term_values(), "variant", "model"), None)
    refreeze(suite, [case.pk], None)
    assert fresh(case).current.script["turns"][0]["expect"] == [{"assumes_no": "model"}]


def test_a_groups_new_name_is_tidied_as_in_a_file(suite):
    form = GroupForm({"name": "pump  type"}, suite.term_values(), "variant")
    assert (form.is_valid(), form.cleaned_data["name"]) == (True, "pump type")


def test_a_case_that_needs_a_removed_term_stays_behind_and_says_why(suite):
    case = asking(suite, "a")
    change_terms(suite, TermChange(old=suite.term_values()[:1]), None)
    [refusal] = refreeze(suite, [case.pk], None).refused
    assert "There is no term “Classic”" in refusal.why
    assert fresh(case).behind


@pytest.mark.parametrize(
    ("term", "message"),
    [
        (Term(name="Nova"), "more than one term"),
        (Term(name="nova"), "already a term “Nova”"),
        (Term(name="Ultra", group="variant", signs=("S110",)), "points to both"),
    ],
)
def test_a_term_that_clashes_is_refused(suite, term, message):
    with pytest.raises(ValidationError, match=message):
        add_term(suite, term, None)
    assert suite.terms.count() == 4


def test_a_change_of_a_term_that_has_changed_meanwhile_is_refused(suite):
    stale = TermChange(old=suite.term_values()[:1])
    change_term(suite, "Classic", also=())
    with pytest.raises(ValidationError, match="meanwhile"):
        change_terms(suite, stale, None)


def test_a_tried_sentence_says_how_it_points_and_sees_rivals_as_checks_do(suite):
    tried = try_sentence("Shaft seals and an O-ring: S-110, not two S-510s", suite.term_values(), suite)
    assert [(match.term, match.by, match.rivals) for match in tried.found] == [
        ("shaft seal", "name", ["housing seal"]),
        ("housing seal", "other_name", ["shaft seal"]),
        ("Classic", "sign", ["Nova"]),
    ]
    assert [text for text, hit in tried.pieces if hit] == ["Shaft seals", "O-ring", "S-110"]


@pytest.mark.parametrize("field", ["also", "signs"])
@pytest.mark.parametrize("line", ["S-510, S-520", "S-510,S-520", "S-510;S-520", "S-510 | S-520"])
def test_a_list_on_one_line_is_refused_since_no_reply_would_match_it(field, line):
    assert "looks like several" in TermForm({"name": "Nova", field: line}, ()).errors[field][0]


def test_a_comma_may_be_in_a_number_in_quotation_marks_or_there_already():
    old = Term(name="seal", also=("seal, small",))
    form = TermForm({"name": "seal", "also": 'seal, small\n"seal, large"', "signs": "1,5 mm"}, (old,), old)
    assert form.is_valid()
    assert (form.term.also, form.term.signs) == (("seal, small", "seal, large"), ("1,5 mm",))
