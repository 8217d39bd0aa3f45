"""The rules of matching, on model-written texts."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cases.checks.vocabulary import vocabulary_for
from cases.terms import Term
from tests.support.pumps import VOCABULARY


def found(phrase, text, language="none", wary=False):
    return [text[start:end] for start, end in vocabulary_for((), language).find(phrase, text, wary=wary)]


@pytest.mark.parametrize(
    ("phrase", "words"),
    [
        ("Größe", "GRÖSSE"),
        ("STRASSE", "Straße"),
        ("istanbul", "İstanbul"),
        ("οδός", "ΟΔΌΣ"),
        ("ältere Variante", "a\u0308ltere\u00a0Variante"),
        ("a\u0308ltere", "Ältere"),
        ("café", "cafe\u0301"),
        ("Việt", "Vie\u0302\u0323t"),
        ("filter", "ﬁlter"),
        ("S-110", "Ｓ－１１０"),
        ("Wellendichtung", "Wellen\u00addich\u200btung"),
        ("Wellendichtung", "Wellen**dichtung"),
        ("housing seal", "housing_ \t\r\n _seal"),
        ("housing seal", "housing-seal"),
        ("O-ring", "O ring"),
        ("O-ring", "O\u2010ring"),
        ("don't", "don’t"),
        ('say "no" twice', "say „no“ twice"),
        ("S-110", "S110"),
        ("S-110", "S\u202f110"),
        ("S-110", "S\u2011110"),
        ("S-110", "S–110"),
        ("S-110", "S\\-110"),
        ("S–110", "S-110"),
        ("S110", "S-110"),
        ("5 mm", "5mm"),
        ("5 %", "5%"),
        ("5%", "5\u00a0%"),
        ("€ 20", "€20"),
        ("20°C", "20 °C"),
        ("1,5 mm", "1,5 mm"),
        ("-5 °C", "−5 ℃"),
        ("C++", "c++"),
        ("*dichtung", "Gehäusedichtung"),
        ("*dichtung", "Dichtung"),
        ("dicht*", "Dichtungsring"),
        ("w*n*ring", "Wellendichtring"),
        ("the * seal", "the shaft seal"),
        ("किताब", "किताब"),
    ],
)
def test_a_phrase_is_found_and_placed_in_the_text_as_written(phrase, words):
    assert found(phrase, f"**Maß** a\u0308\u200b: {words}, ﬃ _so_.") == [words]


@pytest.mark.parametrize(
    "text", ["**Nova**", "_Nova_", "`Nova`", "~~Nova~~", "Nova™", "Nova¹", "(Nova)", "a/Nova"]
)
def test_emphasis_and_signs_around_a_word_do_not_hide_it(text):
    assert found("Nova", text) == ["Nova"]


@pytest.mark.parametrize(
    ("phrase", "text"),
    [
        ("Nova", "Innovation, Novak, Nova2, super_nova"),
        ("seal", "seals"),
        ("cafe", "café"),
        ("Mull", "Müll"),
        ("O-ring", "Oring"),
        ("housing seal", "housing—seal, housing. Seal"),
        ("Nova Plus", "- Nova\n- Plus shipping"),
        ("Nova Plus", "* Nova\n* Plus shipping"),
        ("S-11", "S-110"),
        ("S-110", "S-110-B, S-110-2, S-110.5, S-110,5, S-110B"),
        ("S-110", "XS-110, B-S-110, 2-S-110"),
        ("S-110", "That's 110 euros."),
        ("110", "S-110"),
        ("5 mm", "1,5 mm, 1.5 mm, 15 mm, 3-5 mm"),
        ("23", "2*3"),
        ("-5", "5 or 3-5"),
        ("*dichtung", "Dichtungsring"),
        ("S*", "110"),
        ("कित", "किताब"),
        ("か", "が"),
    ],
)
def test_a_phrase_is_not_found_in_other_words_or_numbers(phrase, text):
    assert found(phrase, text) == []


@pytest.mark.parametrize(
    "text",
    [
        "S-110.",
        "S-110, 2 of them",
        "S-110-Dichtung",
        "S-110—a seal",
        "S-110 - 2",
        "S-120,S-110",
        "Dicht-S-110",
        "2*S-110",
    ],
)
def test_punctuation_ends_a_number(text):
    assert found("S-110", text) == ["S-110"]


def test_one_trailing_letter_does_not_hide_a_number_from_a_wary_search():
    assert found("S-510", "two S-510s", "en") == []
    assert found("S-510", "two S-510s, S-510XL, S-5100, S-510-B", wary=True) == ["S-510s"]
    assert found("bear", "beard", wary=True) == []


@pytest.mark.parametrize(
    ("phrase", "text", "words"),
    [
        ("密封圈", "请更换密封圈。", "密封圈"),
        ("S-110", "请用S-110密封圈", "S-110"),
        ("ポンプ", "このﾎﾟﾝﾌﾟです", "ﾎﾟﾝﾌﾟ"),
        ("ปั๊ม", "เปลี่ยนปั๊มใหม่", "ปั๊ม"),
        ("密*圈", "请更换密封圈。", "密封圈"),
        ("Nova 泵", "这是Nova泵。", "Nova泵"),
    ],
)
def test_scripts_without_spaces_match_inside_the_text(phrase, text, words):
    assert found(phrase, text) == [words]


@pytest.mark.parametrize(
    ("language", "phrase", "forms", "others"),
    [
        ("de", "neu", "neu neue neuem neuen neuer neues", "neuere neulich"),
        ("de", "ältere", "ältere älterem älteren älterer älteres", "älter alte älteste"),
        ("de", "Lager", "Lagern Lagers", "Lage lag Lagerung"),
        ("en", "box", "boxes box's", "boxed boxing"),
        ("en", "battery", "batteries battery's", "batter"),
        ("en", "bearing", "bearings", "bear"),
        ("en", "V2A", "V2A", "V2As"),
        ("none", "seal", "seal", "seals"),
    ],
)
def test_a_language_adds_endings_and_nothing_else(language, phrase, forms, others):
    assert found(phrase, f"{forms} {others}", language) == forms.split()


def test_names_inflect_and_signs_do_not():
    vocabulary = vocabulary_for((Term(name="pump", signs=["impeller"]),), "en")
    assert vocabulary.pointed_to("pumps, impellers, impeller") == {"pump": [(0, 5), (18, 26)]}


def test_a_terms_name_stands_for_its_names_but_not_its_signs():
    assert VOCABULARY.find("classic", "S-110, older variant") == [(7, 20)]
    assert VOCABULARY.find("older variant", "Classic") == []


def test_the_longest_of_overlapping_rivals_wins():
    assert VOCABULARY.named("Nova Plus or Nova") == {"Nova Plus": [(0, 9)], "Nova": [(13, 17)]}
    assert VOCABULARY.find("Nova", "Nova Plus") == []


def test_a_rival_written_out_wins_over_one_with_an_ending():
    terms = (Term(name="A", group="g", signs=["P-1"]), Term(name="B", group="g", signs=["P-1S"]))
    assert list(vocabulary_for(terms, "en").pointed_to("P-1S", wary=True)) == ["B"]


def test_terms_that_are_no_rivals_may_overlap():
    terms = (Term(name="Nova", group="pump"), Term(name="Nova kit", group="kit"))
    assert set(vocabulary_for(terms, "en").named("the Nova kit")) == {"Nova", "Nova kit"}


@given(st.text(), st.text(), st.sampled_from(["NFC", "NFD"]))
def test_evidence_is_exact_whatever_surrounds_it(before, after, form):
    word = unicodedata.normalize(form, "Gehäusemaß")
    start = len(before) + 1
    assert (start, start + len(word)) in VOCABULARY.find("GEHÄUSEMASS", f"{before} {word} {after}")


@given(
    st.text(alphabet="aeyßä1 -–*_.,'\\[(|密\n", max_size=8) | st.text(), st.sampled_from(["none", "en", "de"])
)
def test_any_phrase_can_be_looked_for(phrase, language):
    text = f"{phrase} and {phrase}"
    for start, end in vocabulary_for((), language).find(phrase, text, wary=True):
        assert 0 <= start < end <= len(text)
