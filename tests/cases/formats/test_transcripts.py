import json
from datetime import UTC, datetime

import pytest

from cases.formats.chats.dialogue import moment
from cases.formats.chats.openai_messages import write_line
from cases.formats.errors import FormatError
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
    assert [transcript.exchanges[0].reply.text for transcript in found.transcripts] == ["Hello", "Ciao"]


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
    assert [(call.name, call.arguments, call.result) for call in calls] == [
        (letter, {"n": 1}, letter.upper()) for letter in "abc"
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


def said(found):
    return {
        transcript.outside_id: [(turn.user, turn.reply.text) for turn in transcript.exchanges]
        for transcript in found.transcripts
    }


def test_a_flat_log_keeps_its_conversations_apart_even_by_letter_case():
    rows = [("D8cuI", "user", "Anna"), ("D8cui", "user", "Bob"), ("D8cuI", "bot", "A"), ("D8cui", "bot", "B")]
    heading = ("conversation_id", "role", "content")
    as_lines = "\n".join(json.dumps(dict(zip(heading, row, strict=True))) for row in rows)
    as_sheet = "\n".join(map(",".join, [heading, *rows]))
    expected = {"D8cuI": [("Anna", "A")], "D8cui": [("Bob", "B")]}
    assert said(read("log.jsonl", as_lines)) == said(read("log.csv", as_sheet)) == expected


def test_a_flat_log_may_begin_before_it_has_an_id():
    lines = [{"role": "user", "content": "Q"}, {"role": "bot", "content": "A", "session_id": "c"}]
    assert said(read("log.json", json.dumps(lines))) == {"c": [("Q", "A")]}


@pytest.mark.parametrize("step", [1, -1], ids=["by exchange", "by message"])
def test_a_question_keeps_its_answer_where_they_share_a_time(step):
    exchanges = [("a", "14:06", 2), ("a", "14:05", 1), ("b", "09:00", 3)]
    lines = ["conversation,timestamp,role,text"]
    for id, time, n in exchanges:
        lines += [f"{id},2025-03-31 {time},{message}" for message in (f"user,Q{n}", f"bot,A{n}")[::step]]
    assert said(read("log.csv", "\n".join(lines))) == {"a": [("Q1", "A1"), ("Q2", "A2")], "b": [("Q3", "A3")]}


@pytest.mark.parametrize("step", [1, -1])
def test_a_log_with_the_newest_message_first_is_turned_round(step):
    rows = ["14:05,user,Q1", "14:05,bot,A1", "14:06,user,Q2", "14:07,bot,A2"]
    lines = ["conversation,timestamp,role,text", *(f"a,2025-03-31 {row}" for row in rows[::step])]
    found = read("log.csv", "\n".join(lines))
    assert said(found) == {"a": [("Q1", "A1"), ("Q2", "A2")]}
    assert (found.transcripts[0].happened_at.minute, len(found.notes)) == (5, step == -1)


def test_a_tool_that_found_nothing_keeps_its_empty_list():
    messages = [{"role": "user", "content": "Q"}, {"role": "tool", "name": "find", "content": []}]
    [transcript] = read("log.json", json.dumps({"messages": messages})).transcripts
    assert transcript.exchanges[0].reply.tool_calls[0].result == "[]"


def test_twelve_digits_are_not_taken_for_a_time_in_the_seventies():
    with pytest.raises(FormatError):
        moment("202503311405")


def said_in(found):
    [transcript] = found.transcripts
    return [(exchange.user, exchange.reply.text) for exchange in transcript.exchanges]


def test_a_sheet_of_traces_has_its_replies_under_output():
    rows = "t2,2025-06-01T10:01Z,s,And?,S-120\nt1,2025-06-01T10:00Z,s,Seal?,S-110"
    found = read("a.csv", f"id,timestamp,sessionId,input,output\n{rows}", as_transcripts=True)
    assert said_in(found) == [("Seal?", "S-110"), ("And?", "S-120")]


def test_sharegpt_knows_assistants_by_their_names():
    messages = [{"from": "human", "value": "Hi"}, {"from": "bing", "value": "Hello"}]
    assert said_in(read("a.json", json.dumps([{"conversations": messages}]))) == [("Hi", "Hello")]


def test_an_open_webui_chat_is_the_branch_last_shown_without_its_markup():
    call = (
        '<details type="tool_calls" name="find" arguments="&quot;{\\&quot;size\\&quot;: 2}&quot;">'
        "\n<summary>Tool Executed</summary>\n&quot;in stock&quot;\n</details>\n"
    )
    messages = {
        "u": {"role": "user", "content": "Seal?", "parentId": None},
        "a": {"role": "assistant", "content": f"{call}S-110", "parentId": "u"},
        "b": {"role": "assistant", "content": "S-510", "parentId": "u"},
    }
    chat = {
        "id": "c",
        "created_at": 1750000000,
        "chat": {"history": {"currentId": "a", "messages": messages}},
    }
    found = read("a.json", json.dumps([chat]))
    [transcript] = found.transcripts
    assert (said_in(found), transcript.outside_id, transcript.happened_at.year) == (
        [("Seal?", "S-110")],
        "c",
        2025,
    )
    assert dumps(transcript.exchanges[0].reply.tool_calls) == [
        {"name": "find", "arguments": {"size": 2}, "result": "in stock"}
    ]
