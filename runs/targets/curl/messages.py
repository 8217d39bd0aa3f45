"""Finding the user's message and the earlier turns in a sample body."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from runs.targets.curl.blanks import snake_case
from runs.targets.data import as_object, dumps

Place = tuple[str | int, ...]

_MESSAGE = re.compile(
    r"(user_|chat_|input_|new_)?(message|msg|text|question|query|prompt|input|utterance|content|q)(_text)?"
    r"|nachricht|frage|eingabe"
)
_NOT_THE_USERS = re.compile(r"system|instruction|agent|title|description|context|meta|config|setting|tool")
_HISTORY = re.compile(r"(\w+_)?(history|messages)|verlauf")
_ROLE_KEYS = ("role", "from", "sender", "author", "speaker", "type")
_OTHER_SIDE = {"user": "assistant", "human": "ai", "customer": "assistant"}
_SYSTEM = ("system", "developer")


@dataclass(frozen=True)
class Said:
    place: Place
    text: str
    sure: bool  # Its key says so. Otherwise it is only the longest prose.


@dataclass(frozen=True)
class History:
    place: Place
    instructions: list[Any]
    turns: list[dict[str, Any]]

    @property
    def has_replies(self) -> bool:
        return any(not _is_users(turn) for turn in self.turns)

    @property
    def shape(self) -> str:
        """The JMESPath that makes a message look like the sample's, or nothing if it does so already."""
        model = next(filter(_is_users, self.turns), None)
        if not (model and (said := find_message(model))):
            return ""
        key, user = _role(model)
        other = next((_role(turn)[1] for turn in self.turns if not _is_users(turn)), "")
        other = other or ("model" if "parts" in model and "type" not in dumps(model) else "")
        other = other or _OTHER_SIDE[user.lower()]
        role = f"role == 'user' && {_literal(user)} || {_literal(other)}"
        if (user, other) == ("user", "assistant"):
            role = "role"
        if (key, role, said.place) == ("role", "role", ("content",)):
            return ""
        content = said.place[0]
        return f"{{{dumps(key)}: {role}, {dumps(content)}: {_rebuilt(model[str(content)], said.place[1:])}}}"


def walk(data: Any, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    """Every value with the keys that lead to it, outer ones first."""
    yield place, data
    if isinstance(data, dict | list):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield from walk(value, (*place, key))


def name_at(place: Place) -> str:
    return next((snake_case(step) for step in reversed(place) if isinstance(step, str)), "")


def put(data: Any, place: Place, value: Any) -> None:
    for step in place[:-1]:
        data = data[step]
    data[place[-1]] = value


def find_message(body: Any, outside: Place | None = None) -> Said | None:
    found = [
        Said(place, value, bool(_MESSAGE.fullmatch(name_at(place))))
        for place, value in walk(body)
        if isinstance(value, str)
        and (outside is None or place[: len(outside)] != outside)
        and not _NOT_THE_USERS.search(name_at(place))
    ]
    named = [said for said in found if said.sure]
    if named:  # A GraphQL request has the message among its variables, and code as its query.
        return max(
            reversed(named), key=lambda said: ("{" not in said.text[1:], _is_own(said), " " in said.text)
        )
    prose = [said for said in found if " " in said.text.strip() and _is_own(said)]
    return max(prose, key=lambda said: len(said.text), default=None)


def find_history(body: Any) -> History | None:
    for place, value in walk(body):
        if not (place and isinstance(value, list) and all(_role(turn)[0] for turn in value)):
            continue
        if any(map(_is_users, value)) or (not value and _HISTORY.fullmatch(name_at(place))):
            instructions = [turn for turn in value if _role(turn)[1].lower() in _SYSTEM]
            return History(place, instructions, [turn for turn in value if turn not in instructions])
    return None


def last_said(history: History) -> Said | None:
    """The user's last message in the list. Its place is that within the message."""
    return find_message(next(filter(_is_users, reversed(history.turns)), None))


def _is_own(said: Said) -> bool:
    return not any(_NOT_THE_USERS.search(snake_case(str(step))) for step in said.place)


def _role(turn: Any) -> tuple[str, str]:
    fields = as_object(turn)
    return next(((key, fields[key]) for key in _ROLE_KEYS if isinstance(fields.get(key), str)), ("", ""))


def _is_users(turn: Any) -> bool:
    return _role(turn)[1].lower() in _OTHER_SIDE


def _rebuilt(data: Any, place: Place) -> str:
    """A JMESPath that gives this data, with the message's content at the place."""
    if not place:
        return "content"
    if isinstance(data, list):
        return f"[{_rebuilt(data[int(place[0])], place[1:])}]"
    parts = (
        f"{dumps(key)}: {_rebuilt(value, place[1:]) if key == place[0] else _literal(value)}"
        for key, value in data.items()
    )
    return "{" + ", ".join(parts) + "}"


def _literal(value: Any) -> str:
    return "`" + dumps(value).replace("`", "\\`") + "`"
