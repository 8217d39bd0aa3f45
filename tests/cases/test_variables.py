"""Variables in files and sheets, and how a case gets its suite's."""

import pytest

from cases.analysis.merge import merge
from cases.analysis.problems import problems
from cases.formats import casefile
from cases.formats.sheets import export
from cases.formats.sheets.edits import with_edits
from cases.resolve import relative, resolve
from cases.script import Case
from cases.variables import filled
from tests.support.imports import read, refusal, workbook

FILE = b"""\
convlab: 1
variables: {customer: C-1, tariff: Basic}
cases:
  - {id: own, variables: {customer: 007, price: 1.50, vip: no}, turns: [user: Hi, user: Bye]}
  - {id: plain, turns: [user: Hi]}
scenarios:
  - {id: angry, goal: Complain, variables: {tariff: 'Max "5G" | EU'}}
"""


def with_variables(**variables):
    return Case(id="a", turns=[{"user": "Hi"}], variables=variables)


def test_the_inner_value_wins_and_each_stays_as_typed():
    file = casefile.read(FILE, "a.yaml")
    own, plain, angry = (resolve(script, file.defaults()) for script in (*file.cases, *file.scenarios))
    assert own.variables == {"customer": "007", "price": "1.50", "tariff": "Basic", "vip": "no"}
    assert plain.variables == {"customer": "C-1", "tariff": "Basic"}
    assert angry.variables == {"customer": "C-1", "tariff": 'Max "5G" | EU'}
    assert relative(own, file.defaults()).variables == file.cases[0].variables


def test_json_gives_numbers_as_text():
    text = b'{"convlab": 1, "variables": {"order": 4711, "vip": true, "price": 1.50}}'
    assert casefile.read(text, "a.json").variables == {"order": "4711", "price": "1.50", "vip": "true"}


@pytest.mark.parametrize(
    ("variables", "cause"),
    [("{order no: 1}", "cannot name a variable"), ("{a: [1, 2]}", "“a” needs one value")],
)
def test_a_variable_that_cannot_be_used_is_refused(variables, cause):
    message = refusal("a.yaml", f"convlab: 1\nvariables: {variables}\n")
    assert cause in message
    assert "line 2" in message


def test_a_name_in_other_letter_case_does_not_leave_the_suites_value_standing_in_silence():
    [case] = read("a.csv", "user,mentions,var:Customer\nHi,Hello,C-2\n").cases
    [problem] = problems(resolve(case, casefile.read(FILE, "a.yaml").defaults()))
    assert "“Customer” and “customer” differ only in letter case" in problem.text


def test_a_header_in_capitals_does_not_send_the_turn_as_typed_in_silence():
    [case] = read("a.csv", "USER,MENTIONS,VAR:ORDER\nWhere is {{var.order}}?,Hello,A-2\n").cases
    [problem] = problems(case)
    assert "“ORDER” and “order” differ only in letter case" in problem.text


def test_a_value_is_data_and_an_unknown_name_stays():
    variables = {"a": r"\1 {{var.b}}", "b": "x"}
    assert filled("{{ var.a }}, {{var.c}}, {{b}}", variables) == r"\1 {{var.b}}, {{var.c}}, {{b}}"


@pytest.mark.parametrize("heading", ["var:customer", "Var: customer", "var.customer", "{{var.customer}}"])
def test_a_column_gives_its_variable_to_the_case(heading):
    found = read("a.csv", f"case;user;{heading}\na;Hi;\n;Bye;C-17\nb;Hi;\nc;Hi;C-2\nc;Bye;C-2\n")
    assert [case.variables for case in found.cases] == [{"customer": "C-17"}, {}, {"customer": "C-2"}]
    assert not found.notes


def test_any_column_can_be_chosen_as_a_variable():
    found = read(
        "a.xlsx", workbook([["Question", "Order no"], ["Hi", 4711]]), columns={"Order no": "variable"}
    )
    assert found.cases[0].variables == {"Order_no": "4711"}


def test_two_values_in_one_case_are_refused():
    message = refusal("a.csv", "case,user,var:customer\na,Hi,C-1\na,Bye,C-2\n")
    assert "“customer” has two values" in message


def test_a_workbook_brings_them_back_and_says_that_it_lacks_the_suites():
    file = casefile.read(FILE, "a.yaml")
    data, notes = export.to_xlsx(file)
    found = read("a.xlsx", data)
    assert (tuple(found.cases), tuple(found.scenarios)) == (file.cases, file.scenarios)
    assert ["the suite’s variables" in note.text for note in notes] == [True]


def test_an_edit_in_a_sheet_spares_what_its_cells_could_not_hold():
    exported = with_variables(blank="", padded=" x ", gone="1", edited="1")
    edited = with_variables(padded="x", edited="2", new="3")
    kept = with_edits(exported, edited, workbook=False)
    assert kept.variables == {"blank": "", "padded": " x ", "edited": "2", "new": "3"}


def test_two_peoples_variables_are_merged_one_by_one():
    base = with_variables(a="1", b="1")
    merged = merge(base, with_variables(a="2", b="2"), with_variables(a="1", b="3", c="1"))
    assert merged.value.variables == {"a": "2", "b": "3", "c": "1"}
    assert [clash.path for clash in merged.clashes] == [("variables", "b")]
