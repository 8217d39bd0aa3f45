"""The message that a stream's deltas add up to, with the extras that a server wants to get back."""

from collections.abc import Iterator, Sequence
from typing import Any

from runs.targets.data import as_list, as_object, is_json
from runs.targets.replies import text_of, thinking_of

_THOUGHTS = ("reasoning_content", "reasoning")
_GROWING = ("text", "summary")  # Of a reasoning detail, what comes in pieces.


def joined_message(deltas: Sequence[dict[str, Any]]) -> dict[str, Any]:
    message: dict[str, Any] = {
        "content": "".join(text_of(delta.get("content") or delta.get("refusal")) for delta in deltas),
        "tool_calls": _joined_calls(_items(deltas, "tool_calls")),
        "reasoning_details": _joined_details(_items(deltas, "reasoning_details")),
    }
    for key in _THOUGHTS:  # Under the server's own name for it, since it may refuse the other.
        if any(delta.get(key) is not None for delta in deltas):
            message[key] = "".join(text_of(delta.get(key)) for delta in deltas)
    if thinking := "".join(thinking_of(delta.get("content")) for delta in deltas):
        message["content"] = [{"type": "thinking", "thinking": thinking}, message["content"]]
    for delta in deltas:
        message |= _extras(
            delta,
            "content",
            "refusal",
            "tool_calls",
            "reasoning_details",
            "role",
            *_THOUGHTS,
            kind=dict | list,
        )
    return message


def _items(deltas: Sequence[dict[str, Any]], key: str) -> Iterator[dict[str, Any]]:
    return (as_object(item) for delta in deltas for item in as_list(delta.get(key)))


def _extras(piece: dict[str, Any], *known: str, kind: Any = object) -> dict[str, Any]:
    return {
        key: value for key, value in piece.items() if key not in known and value and isinstance(value, kind)
    }


def _joined_details(pieces: Iterator[dict[str, Any]]) -> list[dict[str, Any]]:
    """A signature holds for a block's whole text, so its pieces must go back as one."""
    blocks: list[dict[str, Any]] = []
    for piece in pieces:
        last = blocks[-1] if blocks else None
        same = last and all(last.get(key) == piece.get(key) for key in ("type", "index"))
        if not (last and same) or "data" in piece or last.get("signature"):
            blocks.append(dict(piece))
            continue
        last |= _extras(piece, *_GROWING)
        last |= {key: text_of(last.get(key)) + text_of(piece[key]) for key in _GROWING if key in piece}
    return blocks


def _joined_calls(pieces: Iterator[dict[str, Any]]) -> list[dict[str, Any]]:
    calls: list[dict[str, Any]] = []
    newest: dict[str, dict[str, Any]] = {}
    for piece in pieces:
        id, place = piece.get("id"), str(piece.get("index", piece.get("id")))
        name, arguments = (
            text_of(as_object(piece.get("function")).get(key)) for key in ("name", "arguments")
        )
        call = newest.get(place)
        if not call or _begins_another(call, id, name):
            call = newest[place] = {"type": "function", "id": id, "function": {"name": "", "arguments": ""}}
            calls.append(call)
        if name != call["function"]["name"]:
            call["function"]["name"] += name
        call["function"]["arguments"] += arguments
        call |= _extras(piece, "index", "id", "type", "function")
    return calls


def _begins_another(call: dict[str, Any], id: object, name: str) -> bool:
    """Some servers give every call the index 0, and some repeat the name with each piece."""
    if not name:
        return False
    if id:
        return bool(id != call["id"])
    so_far = call["function"]
    return bool(so_far["arguments"]) and (name != so_far["name"] or is_json(so_far["arguments"]))
