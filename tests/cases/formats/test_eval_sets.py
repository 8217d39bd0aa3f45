"""The tests of Google ADK, Rasa and DeepEval, and what is in no known format."""

import json

import pytest

from tests.support.imports import dumps, read, refusal

AGREES = {"judge": "The reply says, in any wording: S-110"}
CALLS = {"calls": {"name": "find", "with": {"size": 2}}}
USE = {"name": "find", "args": {"size": 2}}


def said(text):
    return {"parts": [{"text": text}]}


def rubrics(text):
    return [{"rubric_id": "r", "rubric_content": {"text_property": text}}]


def test_an_adk_eval_set_gives_cases_and_scenarios():
    conversation = [
        {"user_content": said("Hi"), "intermediate_data": {"tool_uses": [USE]}, "rubrics": rubrics("Greets")},
        {
            "userContent": said("Seal?"),
            "finalResponse": said("S-110"),
            "intermediateData": {"invocationEvents": [{"content": {"parts": [{"functionCall": USE}]}}]},
        },
    ]
    plan = {"starting_prompt": "Hi", "conversation_plan": "Find a seal"}
    cases = [
        {"eval_id": "a", "conversation": conversation, "rubrics": rubrics("Is polite")},
        {"eval_id": "b", "conversation_scenario": plan, "session_input": {"state": {"pump": "Nova"}}},
    ]
    found = read("a.evalset.json", json.dumps({"eval_set_id": "pumps", "eval_cases": cases}))
    turns = [
        {"user": "Hi", "expect": [CALLS, {"judge": "Greets"}]},
        {"user": "Seal?", "expect": [CALLS, AGREES]},
    ]
    assert dumps(found.cases) == [{"id": "a", "always": [{"judge": "Is polite"}], "turns": turns}]
    assert dumps(found.scenarios) == [{"id": "b", "goal": "Find a seal\n\nBegin with: Hi"}]
    assert [note.place for note in found.notes] == ["entry 2"]


def test_an_early_adk_test_file_is_one_conversation():
    use = {"tool_name": "find", "tool_input": {"size": 2}}
    turns = [
        {"query": "Hi", "expected_tool_use": []},
        {"query": "?", "expected_tool_use": [use], "reference": "S-110"},
    ]
    assert dumps(read("seal.test.json", json.dumps(turns)).cases) == [
        {"id": "seal", "turns": [{"user": "Hi"}, {"user": "?", "expect": [CALLS, AGREES]}]}
    ]


def test_a_rasa_test_keeps_what_can_be_seen_in_a_reply_and_lists_the_rest():
    text = """
    test_cases:
    - test_case: seal
      steps:
      - user: Hi
      - utter: utter_greet
      - bot: Hello.
      - user: Seal?
        assertions:
        - flow_started: seals
        - bot_did_not_utter: {text_matches: S-5.0}
        - generative_response_is_grounded: {threshold: 0.9, ground_truth: S-110}
    """
    found = read("e2e.yml", text)
    assert dumps(found.cases[0].turns) == [
        {"user": "Hi", "expect": [{"contains": "Hello."}]},
        {"user": "Seal?", "expect": [{"not": {"matches": "S-5.0"}}, AGREES]},
    ]
    assert [note.text.split("”")[0] for note in found.notes] == [
        "“utter: utter_greet",
        "“flow_started: seals",
    ]


def test_a_rasa_story_loses_its_entity_marks():
    [case] = read("a.yml", "stories:\n- story: a\n  steps:\n  - user: To [Ulm](city)").cases
    assert case.turns[0].user == "To Ulm"


def test_deepeval_goldens_give_questions_conversations_and_scenarios():
    tools = [{"name": "find", "inputParameters": {"size": 2}}]
    [case] = read(
        "a.json", json.dumps([{"input": "Seal?", "expected_output": "S-110", "expected_tools": tools}])
    ).cases
    assert dumps(case.turns) == [{"user": "Seal?", "expect": [CALLS, AGREES]}]

    found = read(
        "a.csv",
        "Scenario,turns,expected_outcome,User description\nFind a seal,,Learns S-110,A fitter\n"
        'Greet,"[{""role"": ""user"", ""content"": ""Hi""}]",Is greeted,\n',
    )
    [scenario], [case] = dumps(found.scenarios), dumps(found.cases)
    assert (scenario["persona"], scenario["overall"]) == ("A fitter", [{"judge": "Learns S-110"}])
    assert (case["turns"], case["overall"]) == ([{"user": "Hi"}], [{"judge": "Is greeted"}])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '[{"title": "Seals", "mapping": {}}]'),
        ("a.json", '[{"instruction": "a", "input": "b", "output": "c"}]'),
        ("a.yaml", "conversations:\n- conversation: a\n  turns: [{user: Hi, agent: Hello}]"),
    ],
)
def test_another_format_is_refused_with_those_that_are_read(name, text):
    assert all(word in refusal(name, text) for word in (name, "promptfoo", "Rasa", "Open WebUI"))
