"""The connection test: a short conversation, with what went over the wire where that helps."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from http import HTTPStatus

from cases.i18n import gettext
from cases.reasons import Reason
from cases.transcript import Exchange, Reply
from cases.values import storable
from runs.targets.base import ClientSession, Secrets, Settings, TargetError
from runs.targets.data import loads
from runs.targets.http.session import HttpSession
from runs.targets.redaction import MASK, Redactor
from runs.targets.registry import open_client

_LONGEST_WAIT = 120  # Seconds for each turn: somebody is watching.
_SHOWN = 6000


@dataclass(frozen=True, slots=True)
class Wire:
    request: str
    answer: str
    session: str


@dataclass(frozen=True, slots=True)
class ConnectionTestTurn:
    user: str
    reply: Reply | None
    error: Reason | None
    wire: Wire | None
    echo: bool = False  # The reply holds the user's own message, so the path is likely wrong.
    paths: tuple[str, ...] = ()  # Where else the reply may be.
    warning: Reason | None = None  # On the last turn: why the session could not be closed.


async def probe(
    settings: Settings, secrets: Secrets, variables: Mapping[str, str] | None = None
) -> list[ConnectionTestTurn]:
    """Play the protocol's test turns without retries, up to the first error. No secret is in the result."""
    impatient = settings.model_copy(update={"retries": 0, "timeout": min(settings.timeout, _LONGEST_WAIT)})
    client = open_client(impatient, secrets)
    session = client.session(variables)
    turns: list[ConnectionTestTurn] = []
    try:
        for user in map(gettext, settings.test_turns):
            turns.append(await _turn(session, secrets, turns, user))
            if turns[-1].error or turns[-1].echo:
                break
        await session.close()
        return [*turns[:-1], replace(turns[-1], warning=session.warning)]
    finally:
        await client.close()


async def _turn(
    session: ClientSession, secrets: Secrets, earlier: list[ConnectionTestTurn], user: str
) -> ConnectionTestTurn:
    try:
        reply = await session.send([Exchange(user=turn.user, reply=turn.reply) for turn in earlier], user, {})
    except TargetError as error:
        offered = error.reason.params.get("paths")
        paths = tuple(offered) if isinstance(offered, list) else ()
        return ConnectionTestTurn(user, None, error.reason, _wire(session, secrets), paths=paths)
    turn = ConnectionTestTurn(user, reply, None, _wire(session, secrets))
    said = {user, *(turn.user for turn in earlier)}
    if isinstance(session, HttpSession) and said.intersection(map(str.strip, reply.text.splitlines())):
        return replace(turn, echo=True, paths=tuple(session.reply_paths(said)))
    return turn


def _wire(session: ClientSession, secrets: Secrets) -> Wire | None:
    if not (isinstance(session, HttpSession) and (request := session.remote.request)):
        return None
    redactor = session.redactor
    secret = {name.lower() for name in secrets.headers}
    headers = [f"{name}: {MASK if name in secret else value}" for name, value in request.headers.items()]
    sent = "\n".join(
        [f"{request.method} {request.url}", *headers, "", _indented(request.body) if request.content else ""]
    )
    received = ""
    if answer := session.remote.answer:
        phrase = next((status.phrase for status in HTTPStatus if status == answer.status), "")
        content_type = answer.headers.get("Content-Type", "")
        received = f"HTTP {answer.status} {phrase}\ncontent-type: {content_type}\n\n{_readable(answer.text)}"
    return Wire(*(_shown(text, redactor) for text in (sent, received, str(session.remote.id or ""))))


def _readable(text: str) -> str:
    try:
        return _indented(loads(text))
    except (ValueError, RecursionError):
        return text


def _indented(data: object) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False)


def _shown(text: str, redactor: Redactor) -> str:
    """The beginning and the end, where a stream has its closing event."""
    text = storable(
        redactor.everywhere(text if len(text) < 10 * _SHOWN else text[: 5 * _SHOWN] + text[-5 * _SHOWN :])
    )
    return text if len(text) <= _SHOWN else f"{text[: _SHOWN // 2]}\n…\n{text[-_SHOWN // 2 :]}"
