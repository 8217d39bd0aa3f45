"""The connection test: a short conversation, with what went over the wire where that helps."""

import json
from dataclasses import dataclass
from http import HTTPStatus

from cases.i18n import gettext
from cases.reasons import Reason
from cases.transcript import Exchange, Reply
from cases.values import storable
from runs.targets.base import Secrets, Session, Settings, TargetError
from runs.targets.data import loads
from runs.targets.http.client import HttpSession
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


async def probe(settings: Settings, secrets: Secrets) -> list[ConnectionTestTurn]:
    """Play the protocol's test turns without retries, up to the first error. No secret is in the result."""
    impatient = settings.model_copy(update={"retries": 0, "timeout": min(settings.timeout, _LONGEST_WAIT)})
    client = open_client(impatient, secrets)
    session = client.session()
    turns: list[ConnectionTestTurn] = []
    try:
        for user in map(gettext, settings.test_turns):
            history = [Exchange(user=turn.user, reply=turn.reply) for turn in turns]
            try:
                turns.append(
                    ConnectionTestTurn(
                        user, await session.send(history, user, {}), None, _wire(session, secrets)
                    )
                )
            except TargetError as error:
                return [*turns, ConnectionTestTurn(user, None, error.reason, _wire(session, secrets))]
        return turns
    finally:
        await client.close()


def _wire(session: Session, secrets: Secrets) -> Wire | None:
    if not (isinstance(session, HttpSession) and (request := session.request)):
        return None
    redactor = Redactor(secrets)
    secret = {name.lower() for name in secrets.headers}
    headers = [f"{name}: {MASK if name in secret else value}" for name, value in request.headers.items()]
    sent = "\n".join([f"POST {request.url}", *headers, "", _indented(request.body)])
    received = ""
    if answer := session.answer:
        phrase = next((status.phrase for status in HTTPStatus if status == answer.status), "")
        content_type = answer.headers.get("Content-Type", "")
        received = f"HTTP {answer.status} {phrase}\ncontent-type: {content_type}\n\n{_readable(answer.text)}"
    return Wire(*(_shown(text, redactor) for text in (sent, received, str(session.id or ""))))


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
