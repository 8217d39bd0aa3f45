"""Finding the session id in an answer, before anybody has said where it is.

Without it a first test could neither go on nor close the session that it has opened.
"""

from runs.targets.http.answer_tree import nodes
from runs.targets.probe.wire import Wire

_KINDS = ("session", "conversation", "thread", "chat", "dialog", "context")
_NAMES = [*(kind + end for end in ("_id", "Id", "ID", ".id") for kind in _KINDS), "sid"]
# In the answer to a message, these are the message's own. Under another wrapper, they may be the customer's.
_BARE = [wrapper + name for name in ("id", "uuid") for wrapper in ("", "data.", "result.", "meta.")]


def usual_places(*, opening: bool) -> list[str]:
    """Paths, the likeliest first."""
    return [path for name in _NAMES for path in (name, f"(*.{name} | [0])")] + (_BARE if opening else [])


def place_found(wire: Wire) -> str:
    """Which of the usual places had it, if any."""
    held = [node.path for node in nodes(wire.tree) if wire.session and node.text == wire.session]
    named = (path for name in _NAMES for path in held if name in (path, path.partition(".")[2]))
    return next(named, None) or next((path for path in _BARE if path in held), "")
