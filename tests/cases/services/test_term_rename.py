from cases.script import Case, Scenario
from cases.services.term_rename import Rename


def using(term, group, phrase=None):
    checks = [
        {"about": term},
        {"not": {"refers_to": term}},
        {"assumes_no": group},
        {"avoids": phrase or term},
    ]
    turn = {
        "user": "I have a Classic variant.",
        "sets": [term],
        "allows": [term],
        "clears": [group],
        "expect": [*checks, {"mentions": [term, "Classic seal"]}, {"contains": "Classic"}],
    }
    branching = {**turn, "branches": [{"when": checks, "turns": [turn]}]}
    return Case.model_validate({"id": "a", "always": checks, "turns": [branching]})


def test_a_term_is_renamed_wherever_it_is_referred_to_and_nowhere_else():
    renamed = Rename(old="Classic", new="Heritage").applied_to(using("Classic", "Classic", phrase="classic"))
    assert renamed.dump() == using("Heritage", "Classic").dump()


def test_a_group_is_renamed_apart_from_a_term_of_the_same_name():
    renamed = Rename(old="variant", new="model", of_group=True).applied_to(using("variant", "variant"))
    assert renamed.dump() == using("variant", "model").dump()


def test_a_script_with_terms_of_its_own_keeps_its_names():
    own = using("Classic", "variant").model_copy(update={"terms": ()})
    assert Rename(old="Classic", new="Heritage").applied_to(own) == own


def test_a_scenario_follows():
    old, new = (
        Scenario(id="a", goal="Seals", sets=[name], reached_when=[{"about": name}])
        for name in ("Classic", "Heritage")
    )
    assert Rename(old="Classic", new="Heritage").applied_to(old).dump() == new.dump()
