import pytest

from cases.checks.base import Context
from cases.checks.vocabulary import vocabulary_for
from cases.transcript import Reply
from tests.support.imports import dumps, read, read_all, refusal


def passes(case, text):
    context = Context(vocabulary_for((), "none"))
    return all(check.test(Reply(text=text), context).verdict == "pass" for check in case.checks())


def test_a_convo_takes_in_its_partials_and_utterances():
    [found] = read_all(
        {
            "a.convo.txt": "Order\n#begin\nSET_SCRIPTING_MEMORY pin|12\n"
            "#me\nHELLO\n#include Login\n#bot\n!Sorry",
            "login.pconvo.txt": "Login\n#bot\nPIN?\nINTENT login\n#me\n$pin",
            "hello.utterances.txt": "HELLO\nhi\nhey",
        }
    )
    assert dumps(found.cases[0].turns) == [
        {"user": "hi", "also_said": ["hey"], "expect": [{"mentions": ["PIN?"]}]},
        {"user": "12", "expect": [{"avoids": ["Sorry"]}]},
    ]
    assert list(map(str, found.notes)) == ["login.pconvo.txt, line 4: “INTENT login” cannot be carried over."]


def test_wildcards_and_variables_in_a_convo_stand_for_anything():
    [case] = read("a.convo.txt", "a\n#me\nHi\n#bot\nFound $count (new) * today").cases
    assert passes(case, "I found 5 (new) spare parts today.")
    assert not passes(case, "I found none.")


def test_a_missing_partial_is_named():
    assert "line 4: The partial convo “Login” is missing" in refusal(
        "a.convo.txt", "a\n#me\nHi\nINCLUDE Login"
    )


def test_partials_that_include_each_other_are_refused():
    with pytest.raises(ValueError, match="include each other"):
        read_all({"a.convo.txt": "a\n#include b", "b.pconvo.txt": "b\n#include b\n#include b"})


@pytest.mark.parametrize(
    ("assertion", "good", "bad"),
    [
        ("{type: icontains, value: cloud}", "Clouds.", "Rain"),
        ("{type: icontains, value: '$5*'}", "It is $5*", "It is $50"),
        ("{type: not-icontains, value: cloud}", "Rain", "CLOUDY"),
        ("{type: icontains-all, value: [a1, b2]}", "A1 and B2", "A1"),
        ("{type: contains-any, value: 'a.b, c'}", "a.b", "axb C"),
        ("{type: contains-any, value: ['1,000 euros']}", "1,000 euros", "1 euro"),
        ("""{type: contains-any, value: 'free, "1,000 euros"'}""", "1,000 euros", "1 euro"),
        ("{type: not-equals, value: '{{question}}'}", "Hello", "Hi"),
        ("{type: starts-with, value: 'Yes'}", "Yes.", "Oh Yes"),
        ("{type: assert-set, assert: [{type: regex, value: '\\d+'}]}", "12", "twelve"),
    ],
)
def test_an_assertion_keeps_its_meaning(assertion, good, bad):
    [case] = read("a.yaml", f"tests:\n- vars: {{question: Hi}}\n  assert: [{assertion}]").cases
    assert (passes(case, good), passes(case, bad)) == (True, False)


def test_a_script_is_listed_and_gives_no_check():
    found = read("a.yaml", "tests:\n- vars: {question: Hi}\n  assert: [{type: python, value: 'exit()'}]")
    assert not list(found.cases[0].checks())
    assert list(map(str, found.notes)) == ["a.yaml, line 2: The assertion “python” cannot be carried over."]


def test_a_configuration_takes_in_its_prompt_and_its_tests():
    [found] = read_all(
        {
            "t.csv": "city,__expected,__metadata:conversationId\nUlm,contains: sun,w\nJena,rain,w\n",
            "a.yaml": "prompts: file://p.txt\ntests: file://more/t.csv",
            "p.txt": "Weather in {{ city }}?",
        }
    )
    assert dumps(found.cases[0].turns) == [
        {"user": "Weather in Ulm?", "expect": [{"contains": "sun"}]},
        {"user": "Weather in Jena?", "expect": [{"equals": "rain"}]},
    ]


@pytest.mark.parametrize("pattern", ["*.yaml", "**/*.yaml"])
@pytest.mark.parametrize(("top", "below"), [("evals/", "evals/more/"), ("", "")], ids=["folder", "browser"])
def test_tests_that_a_wildcard_names_get_the_prompt_and_the_default_checks(pattern, top, below):
    config = f"prompts: 'Is {{{{q}}}} in?'\ndefaultTest: {{assert: [{{type: is-json}}]}}\ntests: file://more/{pattern}"
    tests = {f"{below}{name}.yaml": f"- vars: {{q: {name}}}" for name in "ba"}
    [found] = read_all({f"{top}config.yaml": config, **tests})
    assert [case.turns[0].dump() for case in found.cases] == [
        {"user": f"Is {name} in?", "expect": [{"is_json": True}]} for name in "ab"
    ]


@pytest.mark.parametrize("count", [1, 2])
def test_json_lines_of_tests_are_known_however_few(count):
    lines = "".join(f'{{"vars": {{"question": "Hi {n}"}}}}\n' for n in range(count))
    assert len(read("tests.jsonl", lines).cases) == count


@pytest.mark.parametrize("kind", ["contains, value: x", "assert-set, assert: [{type: contains, value: x}]"])
def test_an_assertion_without_weight_does_not_become_a_check_that_blocks(kind):
    found = read("p.yaml", "tests: [{vars: {q: Hi}, assert: [{weight: 0, type: " + kind + "}]}]")
    assert not found.cases[0].turns[0].expect
    assert "weight 0" in str(found.notes[0])
