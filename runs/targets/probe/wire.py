"""What went over the wire, without any secret."""

import json
from dataclasses import dataclass
from http import HTTPStatus

from cases.values import storable
from runs.targets.base import Secrets
from runs.targets.data import loads
from runs.targets.http.answer_tree import Node, answer_tree
from runs.targets.http.offers import session_headers
from runs.targets.http.session import HttpSession
from runs.targets.redaction import MASK, Redactor

_SHOWN = 6000


@dataclass(frozen=True, slots=True)
class Wire:
    request: str
    answer: str
    session: str
    tree: list[Node]  # Of an answer that is no refusal.
    headers: list[Node]  # Those of its headers that may hold the session id.


def last_wire(session: HttpSession, secrets: Secrets) -> Wire | None:
    if not (request := session.remote.request):
        return None
    redactor = session.redactor
    secret = {name.lower() for name in secrets.headers}
    headers = [f"{name}: {MASK if name in secret else value}" for name, value in request.headers.items()]
    sent = "\n".join(
        [f"{request.method} {request.url}", *headers, "", _indented(request.body) if request.content else ""]
    )
    received, tree, id_headers = "", [], []
    if answer := session.remote.answer:
        phrase = next((status.phrase for status in HTTPStatus if status == answer.status), "")
        content_type = answer.headers.get("Content-Type", "")
        received = f"HTTP {answer.status} {phrase}\ncontent-type: {content_type}\n\n{_readable(answer.text)}"
        if answer.status < HTTPStatus.MULTIPLE_CHOICES:
            tree, id_headers = answer_tree(answer, redactor), session_headers(answer, redactor)
    sent, received, id = (_shown(text, redactor) for text in (sent, received, str(session.remote.id or "")))
    return Wire(sent, received, id, tree, id_headers)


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
