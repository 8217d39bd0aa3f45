"""Chains of the usual shapes, served by LangServe."""

import json
from collections import defaultdict

from langchain_core.chat_history import InMemoryChatMessageHistory
from langchain_core.documents import Document
from langchain_core.language_models.chat_models import BaseChatModel, generate_from_stream
from langchain_core.messages import AIMessageChunk, AnyMessage
from langchain_core.output_parsers import StrOutputParser
from langchain_core.outputs import ChatGenerationChunk
from langchain_core.prompts import ChatPromptTemplate, MessagesPlaceholder
from langchain_core.runnables import RunnableLambda, RunnablePassthrough
from langchain_core.runnables.history import RunnableWithMessageHistory
from langchain_core.tools import tool
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langserve import add_routes
from pydantic import BaseModel

from tests.peers import ANSWER, ARGUMENTS, PASSAGE, pieces, recital

ENDPOINTS = ["invoke", "stream", "input_schema", "config_schema"]
MANUAL = Document(PASSAGE, metadata={"source": "manual", "title": "Manual"})


class Model(BaseChatModel):
    @property
    def _llm_type(self):
        return "scripted"

    def _generate(self, messages, stop=None, run_manager=None):
        return generate_from_stream(self._stream(messages))

    def _stream(self, messages, stop=None, run_manager=None):
        for chunk in self._chunks(messages, messages[-1]):
            yield ChatGenerationChunk(message=chunk)

    def _chunks(self, messages, last):
        if last.content == "stock":
            yield AIMessageChunk(
                "Let me look.", tool_call_chunks=[{"index": 0, "id": "c1", "name": "find_part"}]
            )
            for piece in pieces(json.dumps(ARGUMENTS)):
                yield AIMessageChunk("", tool_call_chunks=[{"index": 0, "args": piece}])
        elif last.content == "roles":
            yield AIMessageChunk(" ".join(message.type for message in messages))
        else:
            said = recital(message.content for message in messages if message.type == "human")
            yield from map(AIMessageChunk, pieces(ANSWER if last.type == "tool" else said))
        if last.content == "fail":
            raise RuntimeError("The model is gone")
        yield AIMessageChunk(
            "",
            response_metadata={"finish_reason": "length" if last.content == "long" else "stop"},
            usage_metadata={"input_tokens": 10, "output_tokens": 5, "total_tokens": 15},
        )


@tool(response_format="content_and_artifact")
def find_part(part: str):
    """How many are in stock."""
    return "4", [MANUAL]


class Messages(BaseModel):
    messages: list[AnyMessage]


class Pairs(BaseModel):
    question: str
    chat_history: list[tuple[str, str]]


class Retrieved(BaseModel):
    context: list[Document]
    answer: str


def graph():
    steps = StateGraph(MessagesState)
    steps.add_node("agent", lambda state: {"messages": [Model().invoke(state["messages"])]})
    steps.add_node("tools", ToolNode([find_part]))
    steps.add_edge(START, "agent").add_conditional_edges("agent", tools_condition).add_edge("tools", "agent")
    return steps.compile().with_types(input_type=Messages, output_type=dict)


def add_to(app):
    prompt = ChatPromptTemplate([MessagesPlaceholder("chat_history"), ("human", "{input}")])
    chain, stored = prompt | Model() | StrOutputParser(), defaultdict(InMemoryChatMessageHistory)
    for_customer = ChatPromptTemplate([("human", "{customer}"), *prompt.messages])
    chains = {
        "model": Model(),
        "prompt": chain,
        "customer": for_customer | Model(),
        "messages": ChatPromptTemplate([MessagesPlaceholder("messages")]) | Model(),
        "pairs": RunnableLambda(
            lambda given: {
                "answer": recital([*(pair[0] for pair in given["chat_history"]), given["question"]])
            }
        ).with_types(input_type=Pairs),
        "stored": RunnableWithMessageHistory(
            chain,
            lambda session_id: stored[session_id],
            input_messages_key="input",
            history_messages_key="chat_history",
        ).with_types(output_type=str),
        "retrieval": RunnablePassthrough.assign(context=lambda _: [MANUAL])
        .assign(answer=chain)
        .with_types(input_type=prompt.input_schema, output_type=Retrieved),
        "graph": graph(),
        "odd": chain | (lambda text: {"verdict": {"words": text}}),
    }
    for name, runnable in chains.items():
        add_routes(app, runnable, path=f"/{name}", enabled_endpoints=ENDPOINTS)
    add_routes(app, graph(), path="/unpublished", enabled_endpoints=["invoke"])
