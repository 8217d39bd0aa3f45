import json
from datetime import UTC, datetime

import pytest

from cases.formats.dialogue import moment
from cases.formats.errors import FormatError
from cases.formats.openai_messages import write_line
from tests.support.imports import dumps, read, refusal

EXCHANGES = [{"user": "Hi", "reply": {"text": "Model: Nova\nOK"}}, {"user": "Thanks"}]
SAID = [("user", "Hi"), ("assistant", "Model: Nova\nOK"), ("user", "Thanks")]
MESSAGES = [{"role": role, "content": text} for role, text in SAID]
FILES = {
    "record.json": json.dumps({"messages": MESSAGES}, indent=1),
    "bare.json": json.dumps(MESSAGES),
    "wrapped.json": json.dumps({"data": [{"messages": MESSAGES}]}),
    "message-a-line.jsonl": "\n".join(map(json.dumps, MESSAGES)),
    "share.json": json.dumps([{"conversations": [{"from": role, "value": text} for role, text in SAID]}]),
    "log.csv": 'Gespräch;Rolle;Nachricht\n1;Kunde;Hi\n;Bot;"Model: Nova\nOK"\n;Kunde;Thanks\n',
    "pasted": "User: Hi\nAssistant: Model: Nova\nOK\n\nUser: Thanks",
    "german.txt": "[10:32] Kunde: Hi\n**Bot:**\nModel: Nova\nOK\nNUTZER (10:33): Thanks\n",
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_exchanges(name):
    [transcript] = read(name, FILES[name]).transcripts
    assert dumps(transcript.exchanges) == EXCHANGES


def test_questions_and_answers_are_transcripts_if_the_person_says_so():
    found = read("a.csv", "Question,Answer\nHi,Hello\nBye,Ciao\n", as_transcripts=True)
    assert [it.exchanges[0].reply.text for it in found.transcripts] == ["Hello", "Ciao"]


def test_cases_are_refused_as_transcripts():
    assert "not transcripts" in refusal("a.yaml", "convlab: 1", as_transcripts=True)


def call(id, name):
    return {"id": id, "function": {"name": name, "arguments": '{"n": 1}'}}


def test_results_find_their_calls_despite_reused_ids_and_survive_an_export():
    messages = [
        {"role": "user", "content": [{"type": "text", "text": "Hi"}, {"type": "image_url", "image_url": {}}]},
        {"role": "assistant", "content": None, "tool_calls": [call("x", "a"), call("y", "b")]},
        {"role": "tool", "tool_call_id": "y", "content": "B"},
        {"role": "tool", "tool_call_id": "x", "content": "A"},
        {"role": "assistant", "content": None, "tool_calls": [call("x", "c")]},
        {"role": "tool", "tool_call_id": "x", "content": "C"},
    ]
    found = read("a.json", json.dumps({"id": 7, "date": "2025-03-14", "messages": messages}))
    [transcript] = found.transcripts
    calls = transcript.exchanges[0].reply.tool_calls
    assert [(it.name, it.arguments, it.result) for it in calls] == [
        (it, {"n": 1}, it.upper()) for it in "abc"
    ]
    assert "image_url" in found.notes[0].text
    assert read("a.jsonl", write_line(transcript)).transcripts == [transcript]


def test_a_broken_line_is_named():
    line = json.dumps({"messages": MESSAGES})
    assert refusal("a.jsonl", f"{line}\n\n{line[:-9]}").startswith("a.jsonl, line 3: This is not valid JSON")
    assert "line 2: The role “uzer” is unknown" in refusal(
        "a.jsonl", f"{line}\n{line.replace('user', 'uzer')}"
    )


@pytest.mark.parametrize(
    "text",
    [
        "2025-03-14",
        "2025-03-14T01:00+01:00",
        "14.3.25",
        "3/14/2025 12:00 AM",
        "14. März 2025",
        "Mar 14, 2025",
        "45730",
        "1741910400",
        "1741910400000",
    ],
)
def test_dates_are_read_as_logs_write_them(text):
    assert moment(text) == datetime(2025, 3, 14, tzinfo=UTC)


def test_a_date_that_could_be_two_is_not_guessed():
    with pytest.raises(FormatError, match="unclear"):
        moment("01/02/2025")
