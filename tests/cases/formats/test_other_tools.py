import json

import pytest

from cases.checks.base import Context
from cases.checks.vocabulary import vocabulary_for
from cases.formats.detect import FileReader
from cases.formats.found import Options, Upload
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
        ("{type: not-icontains, value: S-52}", "Take S 52", "Take s-520"),
        ("{type: icontains, value: 3.14}", "3.14159", "3x14"),
        ("{type: icontains-any, value: [S-110, a b]}", "s-1100", "S110, a\nb"),
        ("{type: not-icontains-all, value: [a1, b2]}", "A1", "A1 B2"),
        ("{type: is-json}", "{}", "```json\n{}\n```"),
        ("{type: not-is-json}", "```json\n{}\n```", "{}"),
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
    config = f"prompts: 'Is {{{{q}}}} in?'\ndefaultTest: {{assert: [{{type: equals, value: x}}]}}\ntests: file://more/{pattern}"
    tests = {f"{below}{name}.yaml": f"- vars: {{q: {name}}}" for name in "ba"}
    [found] = read_all({f"{top}config.yaml": config, **tests})
    assert [case.turns[0].dump() for case in found.cases] == [
        {"user": f"Is {name} in?", "expect": [{"equals": "x"}]} for name in "ab"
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


@pytest.mark.parametrize(
    ("lines", "good", "bad"),
    [
        ("TEXT Five euros", "Five euros", "Five euros, sir"),
        ("TEXT_IC five euros|ten", "Five  Euros", "Five euros or ten"),
        ("!TEXT_EQUALS No", "No way", "No"),
        ("TEXT", "Hi", ""),
        ("TEXT_CONTAINS_ANY a.b|c\\|d", "xc|d", "A.B c"),
        ("TEXT_CONTAINS_ALL_IC seal | S-1", "s-110 SEALS", "seal"),
        ("!TEXT_CONTAINS_ALL a1|b2", "a1", "b2 a1"),
        ("TEXT_WILDCARDEXACT_ANY Take * now", "Take it now", "Take it now!"),
        ("TEXT_REGEXP_ANY_IC s-\\d+", "S-1", "S-x"),
        ("BOT_GIVES_SEAL", "Take S-110", "BOT_GIVES_SEAL"),
        ("TEXT_CONTAINS_ANY BOT_GIVES_SEAL", "S-1100", "S-510"),
    ],
)
def test_botiums_text_asserters_and_list_names_keep_their_meaning(lines, good, bad):
    files = {"a.convo.txt": f"a\n#me\nHi\n#bot\n{lines}", "b.utterances.txt": "BOT_GIVES_SEAL\nS-110"}
    found = read_all(files)[0]
    assert (passes(found.cases[0], good), passes(found.cases[0], bad), found.notes) == (True, False, [])


def test_an_utterance_list_that_did_not_come_along_is_named():
    found = read("a.convo.txt", "a\n#me\nINTENT to buy\n#bot\nBUTTON_HELP")
    assert (found.cases[0].turns[0].user, found.cases[0].reading) == ("INTENT to buy", "literal")
    assert ["No utterance list “BUTTON_HELP”" in note.text for note in found.notes] == [True]


def test_a_botium_project_gives_its_matching_mode_and_its_other_files_are_named():
    files = {
        "botium.json": '{"botium": {"Capabilities": {"SCRIPTING_MATCHING_MODE": "regexp"}}}',
        "convo/a.convo.txt": "a\n#me\nHi\n#bot\nS-\\d+",
        "package.json": '{"name": "pumps"}',
        "prices.csv": "part,price\na,1",
    }
    founds = FileReader(Options()).read([Upload(name, text.encode(), False) for name, text in files.items()])
    assert [check.written() for check in founds[0].cases[0].checks()] == [{"matches": "S-\\d+"}]
    assert {note.file for found in founds for note in found.notes} == files.keys() - {"convo/a.convo.txt"}


def test_tests_under_a_prompt_with_a_history_are_one_conversation_unless_they_say_otherwise():
    config = """
    prompts: "{% for past in _conversation %}{{ past.output }}{% endfor %}{{ question }}"
    tests:
    - vars: {question: a}
    - {vars: {question: b}, metadata: {conversationId: x}}
    - {vars: {question: c}, options: {disableConversationVar: true}}
    - vars: {question: d}
    """
    cases = read("p.yaml", config).cases
    assert [[turn.user for turn in case.turns] for case in cases] == [["a", "d"], ["b"], ["c"]]


@pytest.mark.parametrize(
    ("transform", "kinds", "words"),
    [
        ("output.answer", ["max_seconds", "contains"], "the field “answer”"),
        ("JSON.parse(output)['a'].b[0]", ["max_seconds", "contains"], "the field “a.b[0]”"),
        ("output.toUpperCase()", ["max_seconds"], "the result of a script"),
        ("output.length", ["max_seconds"], "the result of a script"),
    ],
)
def test_a_transform_drops_only_the_checks_that_it_would_falsify(transform, kinds, words):
    found = read(
        "p.yaml",
        f'defaultTest: {{options: {{transform: "{transform}"}}, assert: [{{type: latency, threshold: 9}}]}}\n'
        "tests: [{vars: {q: Hi}, assert: [{type: contains, value: x}]}]",
    )
    assert [check.kind for check in found.cases[0].checks()] == kinds
    assert [words in note.text for note in found.notes] == [True]


def test_variables_and_default_assertions_work_as_in_promptfoo():
    config = """
    prompts: "{{ask}}?"
    defaultTest: {vars: {ask: "Seal for {{pump}}"}, assert: [{type: contains, value: "{{pump}}"}]}
    tests:
    - vars: {pump: [Nova, Classic]}
    - {vars: {pump: [A, B]}, options: {disableDefaultAsserts: true}}
    """
    found = read("p.yaml", config)
    assert [case.turns[0].dump() for case in found.cases] == [
        {"user": "Seal for Nova?", "expect": [{"contains": "Nova"}]},
        {"user": "Seal for Classic?", "expect": [{"contains": "Classic"}]},
        {"user": "Seal for A?", "also_said": ["Seal for B?"]},
    ]
    assert found.notes == []


def test_lists_that_multiply_without_end_are_refused():
    lists = ", ".join(f"v{number}: [a, b]" for number in range(40))
    assert "At most 100,000 items" in refusal("p.yaml", f"tests: [{{vars: {{{lists}}}}}]")


def test_a_pattern_for_plain_text_is_described_in_words():
    [case] = read("a.csv", "question,__expected\nHi,icontains: 3.14").cases
    assert [check.describe() for check in case.checks()] == ["Must contain “3.14”, in any letter case"]


@pytest.mark.parametrize(
    ("basis", "kinds"),
    [({}, ["matches"]), ({"reward_basis": ["ACTION", "COMMUNICATE"]}, ["calls", "matches"])],
)
def test_a_tau2_task_requires_what_its_reward_rests_on(basis, kinds):
    criteria = {"actions": [{"name": "f"}], "communicate_info": [1628], "nl_assertions": ["Does not approve"]}
    task = {"user_scenario": {"instructions": "Cancel"}, "evaluation_criteria": criteria | basis}
    [scenario] = read("tasks.json", json.dumps([task])).scenarios
    assert [check.kind for check in scenario.reached_when] == kinds
    assert scenario.dump()["overall"] == [{"judge": "Does not approve"}]
    amount = scenario.model_copy(update={"reached_when": scenario.reached_when[-1:], "overall": ()})
    assert [passes(amount, text) for text in ("$1,628", "1628.", "$1,629")] == [True, True, False]
