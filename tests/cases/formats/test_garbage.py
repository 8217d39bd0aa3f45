"""Whatever a file holds, it is read or refused; no other exception gets out."""

import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cases.formats import archive
from cases.formats.errors import FormatError
from cases.formats.masking import Masker
from cases.formats.sheets import export
from tests.support.imports import read_all

SAMPLES = {
    "a.yaml": "convlab: 1\ncases:\n- id: a\n  turns:\n"
    "  - &t {user: Hi, expect: [{calls: {name: b, with: {c: 1}}}]}\n  - *t",
    "a.csv": 'case,turn,user,mentions,judge\na,1,"Hi, you",x|y,z\n,2,Ho,,\n',
    "goals.csv": "id;goal;max_turns\na;b;3\n",
    "log.tsv": "conversation\trole\ttext\tdate\na\tuser\tHi\t14.03.2025 10:00\n",
    "tests.csv": "question,__expected\nHi,latency(10)\nHo,regex:a+\n",
    "a.convo.txt": "a\n#begin\nSET_SCRIPTING_MEMORY a|b\n#me\n$a\nBUTTON b\n#bot\n!c * $d\n#bot\n?e\n",
    "chat.txt": "[10:00] User: Hi, call 0171 5550123\n**Bot:** Hello\n",
}
CALL = {"id": "1", "function": {"name": "f", "arguments": '{"a": 1}'}}
MESSAGES = [
    {"role": "user", "content": [{"type": "text", "text": "Hi"}]},
    {"role": "assistant", "content": None, "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "1", "content": "ok"},
]
ACTION = {"name": "f", "arguments": {"a": 1}, "compare_args": ["a"]}
TEST = {
    "vars": {"q": "a"},
    "assert": [{"type": "contains", "value": "b"}],
    "metadata": {"conversationId": "c"},
}
TURN = {
    "user": "a",
    "tool_results": {"f": {"a": 1}},
    "branches": [{"when": [{"not": {"avoids": "a"}}], "turns": []}],
}
DATA = {
    "case file": {"convlab": 1, "terms": [{"name": "a"}], "cases": [{"id": "a", "turns": [TURN]}]},
    "openai": [{"id": "a", "date": "2025-03-14", "messages": MESSAGES}],
    "sharegpt": [
        {"conversations": [{"from": "human", "value": "a"}, {"from": "function_call", "value": "{}"}]}
    ],
    "tau": [{"task_id": 1, "info": {"task": {"instruction": "a"}}, "traj": MESSAGES}],
    "tau2": [{"user_scenario": {"instructions": "a"}, "evaluation_criteria": {"actions": [ACTION]}}],
    "adk": {"eval_cases": [{"eval_id": "a", "conversation": [{"user_content": {"parts": [{"text": "a"}]}}]}]},
    "rasa": {"test_cases": [{"test_case": "a", "steps": [{"user": "a", "assertions": [{"bot": "b"}]}]}]},
    "deepeval": [{"input": "a", "expected_tools": [{"name": "f"}]}, {"scenario": "a", "turns": MESSAGES}],
    "open webui": [{"chat": {"history": {"currentId": "a", "messages": {"a": MESSAGES[0]}}}}],
    "promptfoo": {"prompts": [{"raw": "{{q}}"}], "defaultTest": TEST, "tests": [TEST]},
}

noise = st.binary(max_size=4) | st.sampled_from([bytes([byte]) for byte in b"\"'\n\t,;|:#*&![]{}\\$-0 "])
leaves = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3)
junk = st.recursive(
    leaves | st.sampled_from(["\ud800", "file://a.csv", "{{x}}", "(", "9" * 5000, "*"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["name", "type", ""]), inner),
    max_leaves=3,
)


def read_or_refuse(name, data):
    try:
        founds = read_all({name: data})
    except FormatError as error:
        assert error.cause
        return
    for found in founds:
        transcripts = [Masker(()).mask(transcript)[0] for transcript in found.transcripts]
        for item in (*found.cases, *found.scenarios, *transcripts):
            assert type(item).model_validate_json(item.model_dump_json(by_alias=True)).dump() == item.dump()


def damaged(data, draw):
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(data)))
        data = data[:at] + draw(noise) + data[at + draw(st.integers(0, 6)) :]
    return data


def swapped(value, draw):
    if not (value and isinstance(value, dict | list)) or not draw(st.integers(0, 5)):
        return draw(junk)
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    copy = value.copy()
    copy[key] = swapped(value[key], draw)
    return copy


@given(st.sampled_from([*SAMPLES, "a.json", "a.xlsx", "a"]), st.binary(max_size=60))
def test_random_bytes(name, data):
    read_or_refuse(name, data)


@pytest.mark.parametrize("name", SAMPLES)
@given(data=st.data())
def test_damaged_text(name, data):
    read_or_refuse(name, damaged(SAMPLES[name].encode(), data.draw))


@pytest.mark.parametrize("name", DATA)
@given(data=st.data())
def test_values_of_the_wrong_kind(name, data):
    read_or_refuse("a.json", json.dumps(swapped(DATA[name], data.draw)))


@pytest.fixture(scope="module")
def template():
    return export.template()


@given(data=st.data())
def test_damaged_workbook(template, data):
    parts = archive.unpack(template)
    victim = data.draw(st.sampled_from(sorted(parts)))
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as book:
        for name, part in parts.items():
            book.writestr(name, damaged(part, data.draw) if name == victim else part)
    read_or_refuse("a.xlsx", out.getvalue())
    read_or_refuse("a.xlsx", damaged(template, data.draw))
