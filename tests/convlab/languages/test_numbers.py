import pytest
from django import forms
from django.utils import translation

from cases.checks.registry import parse_check
from cases.checks.vocabulary import Vocabulary
from cases.forms.checks import CheckForm
from convlab.web.numbers import NumberField, WholeNumberField
from runs.analytics.tables import Cell, percent


class _Limits(forms.Form):
    tokens = WholeNumberField(min_value=1, required=False)
    cost = NumberField(min_value=0, required=False)


@pytest.mark.parametrize(
    ("language", "field", "typed", "meant"),
    [
        ("de", "tokens", "10.000", 10_000),
        ("de", "tokens", " 1.500.000 ", 1_500_000),
        ("de", "tokens", "2,5", None),
        ("de", "cost", "2,5", 2.5),
        ("de", "cost", "2.5", 2.5),
        ("de", "cost", "0.125", 0.125),
        ("de", "cost", "1,125", 1.125),
        ("de", "cost", "1.234,5", 1234.5),
        ("de", "cost", "1,234.5", None),
        ("de", "cost", "1.234.5", None),
        ("de", "cost", "-1", None),
        ("de", "cost", "nan", None),
        ("en", "tokens", "10,000", 10_000),
        ("en", "cost", "1.125", 1.125),
        ("en", "cost", "1,234.5", 1234.5),
        ("en", "cost", "2,5", 2.5),
    ],
)
def test_numbers_are_read_as_they_are_typed(language, field, typed, meant):
    with translation.override(language):
        form = _Limits({field: typed})
        assert form.is_valid() == (meant is not None)
        assert form.cleaned_data.get(field) == meant


@translation.override("de")
def test_a_stored_number_is_shown_so_that_it_is_read_back_the_same():
    assert 'value="1,125"' in str(_Limits(initial={"cost": 1.125})["cost"])
    check, words = parse_check({"max_seconds": 1.125}), Vocabulary((), "de")
    assert 'value="1,125"' in str(CheckForm(vocabulary=words, editing=check)["number"])
    form = CheckForm({"check-kind": "max_words", "check-number": "1.000"}, vocabulary=words)
    assert form.is_valid()
    assert form.check.value == 1000


@translation.override("de")
def test_amounts_are_written_in_german():
    assert (str(Cell(12345.5)), percent(0.85)) == ("12.345,5", "85\N{NO-BREAK SPACE}%")
    assert parse_check({"max_seconds": 2.5}).describe() == "Muss innerhalb von 2,5 s kommen"
