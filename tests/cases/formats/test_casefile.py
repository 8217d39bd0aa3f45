import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from cases.formats import casefile
from cases.formats.errors import FormatError
from cases.script import MAX_TEXT, MAX_TURNS, CaseFile

HEAD = "convlab: 1\ncases:\n  - id: a\n    turns:\n"


def read(text, name="suite.yaml"):
    return casefile.read(text.encode(), name)


def refusal(text, name="suite.yaml"):
    with pytest.raises(FormatError) as caught:
        read(text, name)
    return str(caught.value)


def first_turn(text):
    return read(HEAD + text).cases[0].turns[0].dump()


@pytest.mark.parametrize("text", ["no", "1.10", "007", "null", "~", "2024-01-05", "1e3", "12:30", "<<"])
def test_text_is_taken_as_typed(text):
    assert first_turn(f"      - user: {text}\n") == {"user": text}


def test_numbers_in_json_are_taken_as_typed():
    file = read('{"convlab": 1, "cases": [{"id": 7, "turns": [{"user": 1.10}]}]}', "a.json")
    assert (file.cases[0].id, file.cases[0].turns[0].user) == ("7", "1.10")


def test_one_value_will_do_for_a_list():
    file = read(
        "convlab: 1\nterms: {name: Nova, also: new}\n"
        "cases: {id: a, tags: b, turns: {user: c, sets: Nova, expect: {max_words: 5}, clears: }}"
    )
    assert file.terms[0].also == ("new",)
    assert file.cases[0].dump() == {
        "id": "a",
        "tags": ["b"],
        "turns": [{"user": "c", "sets": ["Nova"], "expect": [{"max_words": 5}]}],
    }


def test_a_tool_result_given_as_a_mapping_becomes_json_text():
    turn = first_turn(
        "      - user: a\n        tool_results: {stock: {part: 007, price: 1.10, id: '5', ok: true}}"
    )
    assert turn["tool_results"] == {"stock": '{"part": "007", "price": 1.10, "id": "5", "ok": true}'}


def test_anchors_and_merges_work():
    file = read(HEAD + "      - &first {user: a, means: b}\n      - {user: c, <<: *first}\n")
    assert file.cases[0].turns[1].dump() == {"user": "c", "means": "b"}


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (HEAD + "      - user: a\n        expects: []\n", 6, "Did you mean “expect”?"),
        (
            HEAD + "      - user: a\n        expect:\n          - avoids: a\n          - mention: b\n",
            8,
            "mentions",
        ),
        (HEAD + "      - user: a\n        user: b\n", 6, "“user” is given twice"),
        (HEAD + "      - user: a\n  - id: a\n    turns: []\n", 6, "already used in line 3"),
        (HEAD + "      - means: a\n", 5, "“user” is missing"),
        (HEAD + "      - user: a\n        stands_alone: perhaps\n", 6, "true or false"),
        (HEAD + "      - user: Note: this\n", 5, "in quotes"),
        (HEAD + "      - user: *dichtung\n", 5, "in quotes"),
        (HEAD + "      - user: !important now\n", 5, "in quotes"),
        (HEAD + "\t- user: a\n", 5, "not tabs"),
        (HEAD + "      - user: a\x07\n", 5, "control character"),
        (HEAD + "      - user: " + "a" * (MAX_TEXT + 1), 5, "too long"),
        (HEAD + "      - user: a\n" * (MAX_TURNS + 1), 3, "at most 500 turns"),
        ("suite: a\nconvlab: 2\nnovelty: 1\n", 2, "Update convlab"),
        ("convlab: 1\nlanguage: fr\n", 2, "not “fr”"),
        ('{"convlab": 1,\n\t"suite": "\\ud83d\\ude00",\n\t"case": []}', 3, "Did you mean “cases”?"),
        ('{"convlab": 1,\n"suite": "a",\n"suite": "b"}', 3, "“suite” is given twice"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_refusal_names_file_line_and_remedy(text, line, words):
    message = refusal(text)
    assert message.startswith(f"suite.yaml, line {line}: ")
    assert words in message


def test_an_alias_bomb_is_refused():
    levels = "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30))
    assert "repeat too much" in refusal("a0: &a0 [x]\n" + levels)


@pytest.mark.parametrize(
    "text",
    [
        "a: " + "[" * 200_000,
        '{"a": ' + "[" * 200_000,
        '{"a": ' + "[" * 100 + "]" * 100 + "}",
        "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 1500)),
    ],
    ids=["yaml", "json", "moderate json", "aliases"],
)
def test_deep_nesting_is_refused(text):
    assert "nested more than" in refusal(text)


def test_the_line_of_a_case_and_of_a_turn_in_a_branch_can_be_named():
    text = HEAD + "      - user: a\n        branches:\n          - when: {mentions: x}\n            turns:\n"
    text += "              - user: b\n"
    places = casefile.Places(text.encode(), read(text))
    assert [places.case("a"), places.case("a", "1"), places.case("a", "1.1.1")] == [
        "line 3",
        "line 5",
        "line 9",
    ]


def test_written_yaml_has_one_fact_a_line():
    text = (
        "convlab: 1\ncases:\n"
        "  - id: a\n    tags: [x, größe]\n    turns:\n      - user: |-\n          one 😀\n          two\n\n"
        '  - id: "007"\n    turns:\n      - user: "no"\n        expect:\n          - max_words: 5\n'
    )
    assert casefile.write_yaml(read(text)) == text


tricky = st.sampled_from(
    [
        *"a:#-?'\"\\\n\t ,[]{}&*!|>%@`=\r\x85\xa0\u2028\ufeff\x1aä😀",
        "no",
        "007",
        "1.10",
        "null",
        "---",
        "<<",
        ": ",
    ]
)
texts = st.lists(tricky, max_size=6).map("".join) | st.text(max_size=20)
words = texts.filter(str.strip)
few = st.lists(words, max_size=2)
arguments = st.recursive(
    words | st.integers() | st.booleans() | st.none() | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(words, inner, max_size=2),
    max_leaves=4,
)
phrases = words.map(lambda word: f"a{word}")
checks = st.one_of(
    st.fixed_dictionaries({"mentions": st.lists(phrases, min_size=1, max_size=2)}),
    st.fixed_dictionaries({"not": st.fixed_dictionaries({"equals": words})}),
    st.fixed_dictionaries({"judge": words}),
    st.fixed_dictionaries({"asks_back": st.booleans()}),
    st.fixed_dictionaries({"max_seconds": st.floats(0.001, 1000)}),
    st.fixed_dictionaries(
        {
            "calls": st.fixed_dictionaries(
                {"name": words, "with": st.dictionaries(words, arguments, max_size=2)}
            )
        }
    ),
)
plain_turns = st.fixed_dictionaries({"user": texts}, optional={"expect": st.lists(checks, max_size=2)})
branches = st.fixed_dictionaries(
    {"when": st.lists(checks, max_size=1), "turns": st.lists(plain_turns, max_size=1)}
)
turns = st.fixed_dictionaries(
    {"user": texts, "expect": st.lists(checks, max_size=2)},
    optional={
        "also_said": few,
        "stands_alone": st.booleans(),
        "tool_results": st.dictionaries(words | st.just("k" * 1100), texts, max_size=2),
        "examples": st.fixed_dictionaries({"wrong": few}),
        "branches": st.lists(branches, max_size=1),
    },
)
terms = st.lists(st.fixed_dictionaries({"name": words, "group": texts, "also": few}), max_size=2)
cases = st.fixed_dictionaries(
    {"id": words, "turns": st.lists(turns, max_size=2)},
    optional={"title": texts, "tags": few, "terms": terms, "language": st.sampled_from(["de", "none"])},
)
scenarios = st.fixed_dictionaries({"id": words, "goal": words, "max_turns": st.integers(1, 9)})
files = st.fixed_dictionaries(
    {"convlab": st.just(1), "suite": texts, "cases": st.lists(cases, max_size=1)},
    optional={"terms": terms, "scenarios": st.lists(scenarios, max_size=1)},
).map(CaseFile.model_validate)


@settings(max_examples=150)
@given(files)
def test_yaml_and_json_round_trip_exactly(file):
    for text, name in [(casefile.write_yaml(file), "a.yaml"), (casefile.write_json(file), "a.json")]:
        assert json.dumps(read(text, name).dump()) == json.dumps(file.dump())


@given(texts)
def test_other_yaml_readers_get_the_same_text(text):
    file = CaseFile(convlab=1, suite=text, small_talk=(f"{text}a", f"a{text}"))
    assert yaml.safe_load(casefile.write_yaml(file)) == file.dump()


def test_what_the_eye_cannot_see_makes_no_other_term_or_group():
    file = read(
        "convlab: 1\nterms: [{name: 'Nova\xa0Plus ', group: ' Gro\u0308ße'}, {name: B, group: Größe}]\n"
        "cases: {id: a, turns: {user: c, sets: ' Nova Plus', clears: 'Größe ', expect: {about: 'B '}}}"
    )
    assert [(term.name, term.group) for term in file.terms] == [("Nova Plus", "Größe"), ("B", "Größe")]
    assert file.cases[0].turns[0].dump() == {
        "user": "c",
        "sets": ["Nova Plus"],
        "clears": ["Größe"],
        "expect": [{"about": "B"}],
    }


def test_a_stray_space_does_not_hide_a_repeated_id():
    assert "already used" in refusal(HEAD + "      - user: a\n  - id: 'a '\n    turns: []\n")


@pytest.mark.parametrize(
    ("turn", "cause"),
    [
        ("user: Größe 😀 of order #12, please", "“#” after “Größe 😀 of order”"),
        ("{user: a, expect: [{avoids: [1,5 mm]}]}", "comma after “1”"),
    ],
)
def test_text_that_yaml_would_cut_short_is_refused(turn, cause):
    message = refusal(f"{HEAD}      - {turn}\n")
    assert "line 5" in message
    assert cause in message


@pytest.mark.parametrize(
    "turn",
    [
        "user: 'order #12'  # 12 is real",
        "user: Is 1,5 mm right?\n        #2 comes later",
        "user: |\n          order #12",
        "{user: a, expect: [{calls: {name: b, with: {ids: [1,2,3]}}}]}",
    ],
)
def test_comments_and_commas_that_cut_nothing_are_accepted(turn):
    assert first_turn(f"      - {turn}\n")["user"]


@pytest.mark.parametrize("language", ["EN", "En", "en-GB"])
def test_a_language_may_be_spelled_as_elsewhere(language):
    file = read(f"convlab: 1\nlanguage: {language}\ncases: [{{id: a, language: DE, turns: []}}]")
    assert (file.language, file.cases[0].language) == ("en", "de")


SPACED = """convlab: 1
cases:
  - id: a
    turns:
      - user: Hi
        expect:
          - avoids:
              - S-510
          - judge: |
              prix:\xa0100
"""


def test_a_no_break_space_in_place_of_any_space_that_yaml_needs_is_named_with_its_line():
    assert read(SPACED).cases[0].turns[0].expect[1].value == "prix:\xa0100\n"
    for at in (at for at in range(SPACED.index("|")) if SPACED[at] == " "):
        line = SPACED.count("\n", 0, at) + 1
        with pytest.raises(FormatError, match=f"line {line}: A no-break space"):
            read(f"{SPACED[:at]}\xa0{SPACED[at + 1 :]}")


@pytest.mark.parametrize("line", range(3, 11))
def test_a_tab_that_indents_is_named_with_its_line(line):
    lines = SPACED.split("\n")
    lines[line - 1] = "\t" + lines[line - 1].lstrip(" ")
    with pytest.raises(FormatError, match=f"line {line}: Indent with spaces"):
        read("\n".join(lines))
