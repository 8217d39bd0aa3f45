import pytest

from cases.resolve import relative, resolve
from cases.script import Scenario, SuiteDefaults
from cases.terms import Term
from tests.support.pumps import TERMS, case_of

VARIANTS, SEALS, MANUAL = TERMS[:3], TERMS[3:5], TERMS[5:]


@pytest.mark.parametrize(
    ("turn", "terms"),
    [
        ({"user": "I have a Nova.", "expect": [{"mentions": "oil"}]}, ()),
        ({"sets": ["Nova"]}, VARIANTS),
        ({"allows": ["Nova"]}, VARIANTS),
        ({"clears": ["seal"]}, SEALS),
        ({"expect": [{"not": {"assumes_no": "seal"}}]}, SEALS),
        ({"expect": [{"avoids": "Manual"}]}, MANUAL),
        (
            {"branches": [{"when": [{"about": "Nova"}], "turns": [{"user": "a", "sets": ["manual"]}]}]},
            VARIANTS + MANUAL,
        ),
    ],
)
def test_a_case_embeds_the_groups_that_it_uses_and_gives_them_back(turn, terms):
    resolved = resolve(case_of(turn), SuiteDefaults(language="en", terms=TERMS))
    assert (resolved.language, resolved.terms) == ("en", terms)
    assert relative(resolved, SuiteDefaults(language="en", terms=TERMS)) == case_of(turn)


def test_a_scenario_is_resolved_like_a_case():
    scenario = Scenario(id="s", goal="Order", sets=["Nova"], reached_when=[{"mentions": "manual"}])
    assert resolve(scenario, SuiteDefaults(language="de", terms=TERMS)).terms == VARIANTS + MANUAL


def test_own_language_and_terms_replace_the_suites():
    case = case_of({"expect": [{"mentions": "Nova"}]}, language="none", terms=[])
    assert resolve(case, SuiteDefaults(language="en", terms=TERMS)) == case
    assert relative(case, SuiteDefaults(language="en", terms=TERMS)) == case


def test_a_case_keeps_its_old_meaning_when_the_suite_changes():
    frozen = resolve(case_of({"sets": ["Nova"]}), SuiteDefaults(language="en", terms=TERMS))
    assert (
        relative(frozen, SuiteDefaults(language="de", terms=(*TERMS, Term(name="Mini", group="variant"))))
        == frozen
    )
    assert (
        relative(frozen, SuiteDefaults(language="en", terms=(*TERMS[::-1], Term(name="Mini")))).terms is None
    )
