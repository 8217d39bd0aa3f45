"""Talking to a target's client directly, and answers that tests of targets share."""

import json

import pytest
from aiohttp import web

from cases.transcript import Exchange
from runs.targets.base import TargetError


async def ask(client, user="Hello", **tool_results):
    return await client.session().send([], user, tool_results)


async def talk(client, *turns, **tool_results):
    """The replies of one conversation."""
    session, history = client.session(), []
    for user in turns:
        history.append(Exchange(user=user, reply=await session.send(history, user, tool_results)))
    return [exchange.reply for exchange in history]


async def error_of(awaitable):
    with pytest.raises(TargetError) as caught:
        await awaitable
    return caught.value


def in_turn(*answers):
    """A server's answers, one for each request."""
    remaining = iter(answers)
    return lambda body: next(remaining)


def refuse(status, message="no", headers=None, **fields):
    return web.json_response({"error": {"message": message, **fields}}, status=status, headers=headers)


def stream(*events):
    """Server-sent events. A text is sent as it stands, anything else as JSON data."""
    body = "".join(event if isinstance(event, str) else f"data: {json.dumps(event)}\n\n" for event in events)
    return web.Response(text=body, content_type="text/event-stream")
