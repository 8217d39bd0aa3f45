import pytest

from cases.checks.registry import KINDS, parse_check
from cases.checks.vocabulary import vocabulary_for
from cases.forms.checks import CheckForm
from cases.terms import Term
from tests.support.making import TERMS

VOCABULARY = vocabulary_for(tuple(Term(**term) for term in TERMS), "en")
TYPED = [
    ({"kind": "cites", "source": "Returns policy"}, {"cites": "Returns policy"}),
    ({"kind": "grounded"}, {"grounded": True}),
    (
        {"kind": "field", "field": "handover", "field_value": "true"},
        {"field": {"name": "handover", "is": "true"}},
    ),
    ({"kind": "mentions", "phrases": " 1,5 mm \r\n\r\n"}, {"mentions": "1,5 mm"}),
    ({"kind": "mentions_any", "phrases": "a\r\nb"}, {"mentions_any": ["a", "b"]}),
    ({"kind": "avoids", "phrases": "Nova"}, {"avoids": "Nova"}),
    ({"kind": "affirms", "phrases": "refundable"}, {"affirms": "refundable"}),
    ({"kind": "denies", "phrases": "audit log"}, {"denies": "audit log"}),
    ({"kind": "about", "term": "Nova"}, {"about": "Nova"}),
    ({"kind": "refers_to", "term": "shaft seal"}, {"refers_to": "shaft seal"}),
    ({"kind": "assumes_no", "group": "variant"}, {"assumes_no": "variant"}),
    ({"kind": "contains", "text": " a\r\nb"}, {"contains": " a\nb"}),
    ({"kind": "equals", "text": "007"}, {"equals": "007"}),
    ({"kind": "matches", "text": r"S-\d+"}, {"matches": r"S-\d+"}),
    ({"kind": "min_words", "number": "3"}, {"min_words": 3}),
    ({"kind": "max_words", "number": "50"}, {"max_words": 50}),
    ({"kind": "max_seconds", "number": "2,5"}, {"max_seconds": 2.5}),
    ({"kind": "is_json", "yes_no": "yes"}, {"is_json": True}),
    ({"kind": "asks_back", "yes_no": "no"}, {"asks_back": False}),
    ({"kind": "calls", "tool": "stock"}, {"calls": "stock"}),
    ({"kind": "calls", "tool": "f", "arguments": "q = a=b"}, {"calls": {"name": "f", "with": {"q": "a=b"}}}),
    ({"kind": "judge", "text": "It is polite"}, {"judge": "It is polite"}),
    ({"kind": "about", "term": "Nova", "opposite": "on"}, {"not": {"about": "Nova"}}),
    ({"kind": "calls", "tool": "book", "times": "0"}, {"calls": {"name": "book", "times": 0}}),
    ({"kind": "calls_in_order", "tools": "look\r\nbook"}, {"calls_in_order": ["look", "book"]}),
    ({"kind": "max_words", "number": "9", "warn": "on"}, {"warn": {"max_words": 9}}),
    (
        {"kind": "calls", "tool": "f", "or2-kind": "avoids", "or3-used": "on", "or3-kind": "asks_back"},
        {"any_of": [{"calls": "f"}, {"asks_back": True}]},
    ),
]


def sent(typed, **options):
    return CheckForm(
        {f"check-{name}": value for name, value in typed.items()}, vocabulary=VOCABULARY, **options
    )


def as_shown(form):
    fields = (field for part in (form, *form.alternatives) for field in part)
    return {
        field.html_name: field.value()
        for field in fields
        if field.value() is not None and field.value() is not False
    }


def test_every_kind_of_check_is_tried_here():
    assert {next(iter(written)) for _typed, written in TYPED} == set(KINDS)


@pytest.mark.parametrize(("typed", "written"), TYPED)
def test_what_is_typed_becomes_the_check_and_fills_the_form_again(typed, written):
    form = sent(typed)
    assert form.is_valid(), form.errors
    assert form.check.written() == written
    filled = CheckForm(vocabulary=VOCABULARY, editing=form.check)
    again = CheckForm(as_shown(filled), vocabulary=VOCABULARY)
    assert again.is_valid()
    assert again.check == form.check


@pytest.mark.parametrize(
    ("typed", "field", "says"),
    [
        ({"kind": "mentions"}, "phrases", "Give a word or phrase"),
        ({"kind": "matches", "text": "("}, "text", "not a pattern"),
        ({"kind": "min_words", "number": "many"}, "number", "whole number"),
        ({"kind": "about"}, "term", "must not be empty"),
        ({"kind": "calls", "tool": "f", "arguments": "part"}, "arguments", "“name = value”"),
        ({"kind": "calls_in_order", "tools": "f"}, "tools", "two or more"),
        ({"kind": "calls", "tool": "f", "or2-used": "on", "or2-kind": "avoids"}, "__all__", "not complete"),
    ],
)
def test_a_refusal_stands_at_its_field(typed, field, says):
    assert says in sent(typed).errors[field][0]


def test_a_check_that_is_not_changed_keeps_what_the_form_cannot_say():
    check = parse_check({"calls": {"name": "order", "with": {"count": 2}}})
    form = sent({"kind": "calls", "tool": "order", "arguments": "count = 2"}, editing=check)
    assert form.is_valid()
    assert form.check.call.arguments == {"count": 2}


def test_a_condition_cannot_be_judged():
    assert "kind" in sent({"kind": "judge", "text": "It is polite"}, rules_only=True).errors


def test_what_is_nested_too_deeply_for_the_form_survives_an_edit_around_it():
    nested = {"not": {"any_of": [{"mentions": "a"}, {"calls": "f"}]}}
    check = parse_check({"any_of": [{"mentions": "b"}, nested, {"mentions": "c"}]})
    typed = as_shown(CheckForm(vocabulary=VOCABULARY, editing=check)) | {"check-warn": "on"}
    del typed["check-or3-used"]
    form = CheckForm(typed, vocabulary=VOCABULARY, editing=check)
    assert form.is_valid()
    assert form.check.written() == {"warn": {"any_of": [{"mentions": "b"}, nested]}}
