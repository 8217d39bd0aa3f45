"""Telling which pasted call does what."""

import re
from collections.abc import Sequence
from enum import StrEnum

from runs.targets.curl.blanks import is_an_id, snake_case
from runs.targets.curl.calls import Call
from runs.targets.curl.messages import find_history, find_message

CONVERSATIONS = re.compile(r"(\w+_)?(session|conversation|thread|chat|dialog|dialogue)s?|sitzung(en)?")
_OPENS = re.compile(
    r"(^|_)(sessions?|conversations|threads|chats|dialogs|start|open|init|new|create|begin)(_|$)"
)
_CLOSES = re.compile(r"(^|_)(close|end|stop|finish|terminate|delete|destroy|logout|beenden)(_|$)")
_CLOSED = ("closed", "ended", "resolved", "close", "end")


class Role(StrEnum):
    TOKEN = "token"
    BEFORE = "before"
    MESSAGE = "message"
    AFTER = "after"


def by_role(calls: Sequence[Call]) -> dict[Role, Call]:
    """In the order in which they are sent. Of several for one role the last counts."""
    guesses = [(_plain_role(call), call) for call in calls]
    roles = {role: call for role, call in guesses if role}
    unclear = [call for role, call in guesses if not role and call.method != "OPTIONS"]
    if unclear and Role.MESSAGE not in roles:
        likeliest = max(reversed(unclear), key=lambda call: (bool(find_message(call.json)), bool(call.data)))
        roles[Role.MESSAGE] = likeliest
        unclear = [call for call in unclear if call is not likeliest]
    # A call of unknown purpose is only taken to open a session if another call closes one.
    if Role.AFTER in roles and (posts := [call for call in unclear if call.method != "GET"]):
        roles.setdefault(Role.BEFORE, posts[0])
    return {role: roles[role] for role in Role if role in roles}


def _plain_role(call: Call) -> Role | None:
    last = snake_case(call.steps[-1]) if call.steps else ""
    sent = call.parameters
    if "grant_type" in sent or "client_secret" in sent or (last == "token" and call.login):
        return Role.TOKEN
    if call.method == "OPTIONS":
        return None
    said = find_message(call.json)
    if call.method != "DELETE" and ((said and said.sure) or find_history(call.json)):
        return Role.MESSAGE
    closed = any(sent.get(name) in _CLOSED for name in ("status", "state", "action"))
    if call.method == "DELETE" or closed or _CLOSES.search(last):
        return Role.AFTER
    names_a_session = (
        call.method in ("PUT", "POST")
        and not said
        and any(map(CONVERSATIONS.fullmatch, call.steps[-2:-1]))
        and is_an_id(call.steps[-1])
    )
    lists_them = call.method == "GET" and last.endswith("s")
    return Role.BEFORE if (_OPENS.search(last) and not lists_them) or names_a_session else None
