"""An agent whose input ag-ui-protocol validates, and whose events it encodes."""

import json
from uuid import uuid4

from ag_ui import core
from ag_ui.encoder import EventEncoder
from fastapi.responses import StreamingResponse

from tests.peers import ANSWER, ARGUMENTS, pieces, recital


def say(text):
    name = str(uuid4())
    yield core.TextMessageStartEvent(message_id=name, role="assistant")
    yield from (core.TextMessageContentEvent(message_id=name, delta=piece) for piece in pieces(text))
    yield core.TextMessageEndEvent(message_id=name)


def look_up(run):
    yield from say("Let me look.")
    yield core.ToolCallStartEvent(tool_call_id="c1", tool_call_name="find_part")
    yield from (
        core.ToolCallArgsEvent(tool_call_id="c1", delta=piece) for piece in pieces(json.dumps(ARGUMENTS))
    )
    yield core.ToolCallEndEvent(tool_call_id="c1")
    if not run.tools:  # Otherwise the tool is the client's.
        yield core.ToolCallResultEvent(message_id="m1", tool_call_id="c1", content="4")
        yield from say(ANSWER)


def events(run):
    last, names = run.messages[-1], {"thread_id": run.thread_id, "run_id": run.run_id}
    yield core.RunStartedEvent(**names)
    if last.role == "tool":
        yield from say(f"The client found {last.content}.")
    elif last.content == "stock":
        yield from look_up(run)
    elif last.content == "chunks":
        yield core.ReasoningMessageChunkEvent(message_id="r", delta="Hm.")
        yield core.TextMessageChunkEvent(message_id="m", delta="One ")
        yield core.TextMessageChunkEvent(delta="moment.")
        yield core.ToolCallChunkEvent(tool_call_id="c1", tool_call_name="find_part", delta='{"part": ')
        yield core.ToolCallChunkEvent(delta='"seal"}')
    elif last.content == "snapshot":
        yield from say("A draft.")
        yield core.MessagesSnapshotEvent(
            messages=[*run.messages, core.AssistantMessage(id="s", content=ANSWER)]
        )
    elif last.content == "count":
        if not run.state:
            yield core.StateSnapshotEvent(snapshot={"count": 0})
        count = run.state.get("count", 0) + 1
        yield core.StateDeltaEvent(delta=[{"op": "replace", "path": "/count", "value": count}])
        yield from say(f"Count {count}.")
    elif last.content == "roles":
        yield from say(" ".join(message.role for message in run.messages))
    else:
        yield from say(recital(message.content for message in run.messages if message.role == "user"))
    if last.content == "fail":
        yield core.RunErrorEvent(message="The model is gone")
    else:
        yield core.RunFinishedEvent(**names, usage=[core.TokenUsage(input_tokens=10, output_tokens=5)])


def add_to(app):
    @app.post("/ag-ui")
    def agent(run: core.RunAgentInput):
        encoder = EventEncoder()
        return StreamingResponse(map(encoder.encode, events(run)), media_type=encoder.get_content_type())
