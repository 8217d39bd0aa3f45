"""Finding the session id in an answer, before anybody has said where it is.

Without it a first test could neither go on nor close the session that it has opened.
"""

from runs.targets.http.answer_tree import nodes
from runs.targets.probe.wire import Wire

_KINDS = ("session", "conversation", "thread", "chat", "context")
_NAMES = [*(kind + end for end in ("_id", "Id", "ID", ".id") for kind in _KINDS), "sid"]
_BARE = ["id", "uuid"]  # In the answer to a message, these are the message's own.


def usual_places(*, opening: bool) -> list[str]:
    """Paths, the likeliest first."""
    names = _NAMES + _BARE if opening else _NAMES
    return [wrapper + name for name in names for wrapper in ("", "data.", "result.", "meta.")]


def place_found(wire: Wire) -> str:
    """Which of the usual places had it, if any."""
    held = {node.path for node in nodes(wire.tree) if wire.session and node.text == wire.session}
    return next((path for path in usual_places(opening=True) if path in held), "")
