"""Logs of any length, and the files of tracing tools."""

import csv
import gzip
import io
import json
import random
from functools import partial

import pytest

from cases.formats import json_stream, logs
from cases.formats.detect import FileReader
from cases.formats.errors import FormatError
from cases.formats.found import Options, Upload
from cases.formats.logs import LogFile, LogReader

TALK = ["Größe?", "Zehn.", "And the other?", "Five.", "Thanks", "Welcome."]
SAID = list(zip(TALK[::2], TALK[1::2], strict=True))


def screened(*contents, name="day.jsonl"):
    reader = LogReader(Options())
    data = [content.encode() if isinstance(content, str) else content for content in contents]
    files = [LogFile(f"{number}-{name}", partial(io.BytesIO, one)) for number, one in enumerate(data)]
    return [entry.transcript for entry in reader.read(files)], reader


def both_ways(text):
    """An import and a screening must read the same."""
    [found] = FileReader(Options(as_transcripts=True)).read([Upload("day.json", text.encode())])
    assert screened(text)[0] == found.transcripts
    return found.transcripts


def said(transcript):
    return [(exchange.user, exchange.reply and exchange.reply.text) for exchange in transcript.exchanges]


def lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def chat(texts):
    return [{"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(texts)]


def parts(texts):
    return [
        {"role": one["role"], "parts": [{"type": "text", "content": one["content"]}]} for one in chat(texts)
    ]


def any_value(value):
    if isinstance(value, list):
        return {"arrayValue": {"values": list(map(any_value, value))}}
    if isinstance(value, dict):
        return {"kvlistValue": {"values": pairs(value)}}
    return {"intValue": str(value)} if isinstance(value, int) else {"stringValue": value}


def pairs(attributes):
    return [{"key": key, "value": any_value(value)} for key, value in attributes.items()]


def span(trace, second, attributes, **more):
    start = str((1_741_600_000 + second) * 10**9)
    return {"traceId": trace, "startTimeUnixNano": start, "attributes": pairs(attributes), **more}


def call(trace, second, messages, session="", written=json.dumps, operation="chat", **more):
    attributes = {
        "gen_ai.operation.name": operation,
        "gen_ai.conversation.id": session,
        "gen_ai.input.messages": written(messages[:-1]),
        "gen_ai.output.messages": written(messages[-1:]),
    }
    return span(trace, second, attributes, **more)


def otlp(*spans):
    return lines({"resourceSpans": [{"scopeSpans": [{"spans": [one]}]}]} for one in spans)


@pytest.mark.parametrize("written", [json.dumps, list], ids=["as text", "structured"])
@pytest.mark.parametrize("history", [6, 4, 2], ids=["whole history", "a window", "no history"])
def test_spans_in_any_order_make_one_conversation(written, history):
    spans = [
        call(f"t{end}", end, parts(TALK)[max(0, end - history) : end], "c1", written) for end in (4, 6, 2)
    ]
    [transcript] = both_ways(otlp(*spans))
    assert (said(transcript), transcript.outside_id) == (SAID, "c1")
    assert transcript.happened_at.isoformat() == "2025-03-10T09:46:42+00:00"


def test_without_an_id_the_history_tells_conversations_apart():
    other = [*TALK[:2], "Colour?", "Red."]
    talks = [TALK[:2], other[:2], other, TALK[:4], TALK]
    transcripts = both_ways(otlp(*(call(f"t{at}", at, parts(texts)) for at, texts in enumerate(talks))))
    assert sorted(map(said, transcripts)) == [SAID, [SAID[0], ("Colour?", "Red.")]]


@pytest.mark.parametrize(("traces", "session"), [("aa", "c1"), ("ab", "c1"), ("aa", ""), ("ab", "")])
def test_a_tool_loop_is_one_turn(traces, session):
    question, answer = parts(["Stock?", "Four."])
    calling = {
        "role": "assistant",
        "parts": [{"type": "tool_call", "id": "1", "name": "stock", "arguments": {"n": 7}}],
    }
    result = {"role": "tool", "parts": [{"type": "tool_call_response", "id": "1", "response": {"left": 4}}]}
    first = call(traces[0], 0, [question, calling], session, list)
    [transcript] = both_ways(otlp(first, call(traces[1], 1, [question, calling, result, answer], session)))
    [tool] = transcript.exchanges[0].reply.tool_calls
    assert (said(transcript), tool.arguments, tool.result) == ([("Stock?", "Four.")], {"n": 7}, '{"left": 4}')


def test_a_question_that_is_asked_again_stays_two_turns():
    [transcript] = both_ways(otlp(*(call(f"t{at}", at, parts(TALK[:2]), "c1") for at in range(2))))
    assert said(transcript) == [SAID[0]] * 2


def test_calls_that_the_user_never_saw_are_left_out():
    agent = call("t", 0, parts(TALK[:2]), "c1", operation="invoke_agent", endTimeUnixNano=str(2 * 10**18))
    helper = call("t", 1, parts(["Look it up", "Found."]), operation="invoke_agent")
    prompt = call("t", 2, parts(["Context: … Question: Größe?", "Zehn."]))
    assert list(map(said, both_ways(otlp(prompt, helper, agent)))) == [SAID[:1]]


def test_the_older_conventions_are_read():
    numbered = {
        "gen_ai.prompt.0.role": "user",
        "gen_ai.prompt.0.content": "A?",
        "gen_ai.completion.0.content": "A.",
    }
    events = [
        {"name": "gen_ai.user.message", "attributes": pairs({"content": "B?"})},
        {"name": "gen_ai.choice", "attributes": pairs({"message": '{"content": "B."}'})},
    ]
    transcripts = both_ways(otlp(span("a", 0, numbered), span("b", 1, {}, events=events)))
    assert list(map(said, transcripts)) == [[("A?", "A.")], [("B?", "B.")]]


def test_spans_without_content_name_the_setting():
    text = otlp(span("a", 0, {"gen_ai.operation.name": "chat"}))
    for read in (screened, both_ways):
        with pytest.raises(FormatError, match="CAPTURE_MESSAGE_CONTENT"):
            read(text)


def test_a_conversation_may_span_the_files_of_a_log():
    [transcript], _reader = screened(
        *(otlp(call(f"t{at}", at, parts(TALK[at : at + 2]), "c1")) for at in (0, 2, 4))
    )
    assert said(transcript) == SAID


def traces(shape):
    return [
        {"id": f"t{at}", "timestamp": f"2025-03-10T09:00:0{at}.000Z", "sessionId": "s1"}
        | dict(zip(("input", "output"), shape(TALK[: at + 2]), strict=True))
        for at in (4, 2, 0)
    ]


@pytest.mark.parametrize(
    "shape",
    [
        lambda texts: texts[-2:],
        lambda texts: [json.dumps(text) for text in texts[-2:]],
        lambda texts: (chat(texts)[:-1], chat(texts)[-1]),
        lambda texts: (
            json.dumps({"messages": chat(texts)[:-1]}),
            {"choices": [{"message": chat(texts)[-1]}]},
        ),
        lambda texts: ({"args": [texts[-2]], "kwargs": {}}, texts[-1]),
        lambda texts: ({"question": texts[-2]}, {"answer": texts[-1]}),
        lambda texts: ({"messages": [{"type": "human", "content": texts[-2]}]}, {"messages": chat(texts)}),
    ],
)
@pytest.mark.parametrize("written", [lines, json.dumps, lambda rows: json.dumps({"data": rows, "meta": {}})])
def test_langfuse_traces_make_a_conversation_of_their_session(shape, written):
    [transcript] = both_ways(written(traces(shape)))
    assert (said(transcript), transcript.outside_id) == (SAID, "s1")


def test_langfuse_observations_are_read_from_the_scheduled_export():
    def row(id, kind, parent, asked, answered):
        owner = {"trace_id": "t", "session_id": "s1", "parent_observation_id": parent}
        return {
            "id": id,
            "type": kind,
            "start_time": "2025-03-10 09:00:00.963000",
            **owner,
            "input": asked,
            "output": answered,
        }

    rows = [
        row("2", "SPAN", "1", "a search", "hits"),
        row("3", "GENERATION", "1", "A prompt", "Zehn."),
        row("1", "SPAN", "", *TALK[:2]),
    ]
    [transcript], _reader = screened(gzip.compress(lines(rows).encode()), name="day.jsonl.gz")
    assert said(transcript) == SAID[:1]


def test_langfuse_is_read_from_its_table():
    rows, file = traces(lambda texts: (json.dumps(chat(texts)[:-1]), texts[-1])), io.StringIO()
    table = csv.DictWriter(file, list(rows[0]), quoting=csv.QUOTE_ALL)
    table.writeheader()
    table.writerows(rows)
    assert list(map(said, screened(file.getvalue(), name="export.csv")[0])) == [SAID]


RECORDS = [{"id": f"c{number}", "messages": chat(TALK)} for number in range(30)]
FLAT = [{"conversation_id": record["id"], **message} for message in chat(TALK) for record in RECORDS]


@pytest.mark.parametrize("chunk", [7, 1000, 10**6])
@pytest.mark.parametrize(
    "data",
    [
        lines(RECORDS).encode(),
        lines(RECORDS).replace("\n", "\r\n").encode("utf-8-sig"),
        lines(RECORDS).encode("utf-16"),
        json.dumps(RECORDS).encode(),
        json.dumps(RECORDS, indent=2).encode(),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS).encode(),
        lines(FLAT).encode(),
        json.dumps(FLAT).encode(),
    ],
    ids=range(8),
)
def test_a_log_reads_the_same_however_it_is_written_and_cut(data, chunk, monkeypatch):
    monkeypatch.setattr(json_stream, "CHUNK", chunk)
    transcripts, reader = screened(data)
    assert {one.outside_id: said(one) for one in transcripts} == {record["id"]: SAID for record in RECORDS}
    assert (len(transcripts), reader.unreadable) == (30, 0)


@pytest.mark.parametrize("seed", range(20))
def test_a_broken_line_is_named_and_costs_no_other(seed, monkeypatch):
    monkeypatch.setattr(json_stream, "CHUNK", 500)
    rows, draw = lines(RECORDS).splitlines(), random.Random(seed)
    broken = draw.choice([0, 29, draw.randrange(30)])
    rows[broken] = rows[broken][: draw.randrange(1, len(rows[broken]))]
    transcripts, reader = screened("\n".join(rows))
    assert [one.outside_id for one in transcripts] == [
        f"c{number}" for number in range(30) if number != broken
    ]
    assert [fault.place for fault in reader.faults] == [f"line {broken + 1}"]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "nothing to import"),
        (b'{"messages": [', "line 1: This is not valid JSON"),
        (b'{"level": "info"}\n', "no format"),
        (b'{"convlab": 1, "cases": []}', "no format"),
        (gzip.compress(lines(RECORDS).encode())[:-20], "cannot be read"),
    ],
)
def test_what_is_no_log_is_refused_with_its_cause(data, words):
    with pytest.raises(FormatError, match=words):
        screened(data)


@pytest.mark.parametrize("head", [200, 10**6], ids=["in parts", "whole"])
def test_a_long_sheet_reads_like_a_short_one(head, monkeypatch):
    monkeypatch.setattr(logs, "_HEAD", head)
    rows = [f'{row["conversation_id"]};{row["role"]};"{row["content"]}"\r\n' for row in FLAT]
    transcripts, _reader = screened("".join(["Conversation;Role;Text\r\n", *rows]), name="day.csv")
    assert {one.outside_id: said(one) for one in transcripts} == {record["id"]: SAID for record in RECORDS}


def test_a_bad_row_of_a_long_sheet_costs_only_its_conversation(monkeypatch):
    monkeypatch.setattr(logs, "_HEAD", 30)
    transcripts, reader = screened(
        "Conversation,Role,Text\na,user,Hi\nb,uzer,Hi\nc,user,Hi\n", name="day.csv"
    )
    assert ([one.outside_id for one in transcripts], reader.faults[0].place) == (["a", "c"], "row 3")
