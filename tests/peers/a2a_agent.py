"""An agent on a2a-sdk's server: at /a2a/1.0 it speaks only that version, at /a2a/0.3 the older one too."""

from collections import defaultdict

from a2a.helpers import new_task_from_user_message, new_text_message, new_text_part
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, TaskState

from tests.peers import pieces, recital


class Agent(AgentExecutor):
    def __init__(self):
        self.said = defaultdict(list)

    async def execute(self, context, event_queue):
        said = self.said[context.context_id]
        said.append(text := context.get_user_input())
        if text == "no task":
            await event_queue.enqueue_event(new_text_message(recital(said)))  # It does not name the context.
            return
        if not context.current_task:
            await event_queue.enqueue_event(new_task_from_user_message(context.message))
        task = TaskUpdater(event_queue, context.task_id, context.context_id)

        def message(words):
            return task.new_agent_message([new_text_part(words)])

        await task.update_status(TaskState.TASK_STATE_WORKING, message("Working on it"))
        if text == "book":
            await task.add_artifact([new_text_part("There are two rooms.")])
            await task.requires_input(message("Which one?"))
            return
        reply = f"Booked {text}." if context.current_task else recital(said)
        for at, piece in enumerate(pieces(reply)):
            await task.add_artifact([new_text_part(piece)], artifact_id="reply", append=at > 0)
        await (task.failed(message("The model is gone")) if text == "fail" else task.complete())

    async def cancel(self, context, event_queue):
        raise NotImplementedError


def add_to(app):
    card = AgentCard(name="Parts", capabilities=AgentCapabilities(streaming=True))
    handler = DefaultRequestHandler(Agent(), InMemoryTaskStore(), card)
    app.routes.extend(create_jsonrpc_routes(handler, "/a2a/1.0"))
    app.routes.extend(create_jsonrpc_routes(handler, "/a2a/0.3", enable_v0_3_compat=True))
