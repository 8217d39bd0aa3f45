"""An answer as a tree in which each value has its path. A stream's events are merged, kind by kind."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from runs.targets.data import as_object, cleaned, dumps, loads
from runs.targets.failures import Answer
from runs.targets.http.reply_paths import KIND_KEYS, condition, step_to
from runs.targets.redaction import Redactor
from runs.targets.sse import DONE
from runs.targets.streams import events_of

_ITEMS = 12  # Of a longer list, the first ones and the last.
_KEYS = 60
_DEPTH = 9
_OF_NO_KIND = f"!({' || '.join(KIND_KEYS)}) && "
_SPEAKERS = ("user", "human")


@dataclass(frozen=True, slots=True)
class Offer:
    """What a value can be taken for, by giving a setting a path."""

    use: str
    setting: str
    path: str
    name: str = ""  # Where the setting holds several paths, each with a name.
    also: dict[str, Any] = field(default_factory=dict)  # Settings that must change with it.
    likely: bool = False


@dataclass(slots=True)
class Node:
    keys: tuple[str | int, ...]  # Those that lead to it.
    values: list[Any]  # One from each event that has it.
    path: str
    path_to_all: str  # The same place in every item of the lists above it.
    children: list["Node"] = field(default_factory=list)
    condition: str = ""  # What tells its kind of event from others that have the same path.
    events: int = 0  # How many it stands for, if it is a kind of event.
    offers: list[Offer] = field(default_factory=list)

    @property
    def label(self) -> str:
        return str(self.keys[-1] + 1 if isinstance(self.keys[-1], int) else self.keys[-1])

    @property
    def is_cumulative(self) -> bool:
        """Whether each event repeats the text of those before it."""
        texts = [value for value in self.values if isinstance(value, str) and value]
        return len(set(texts)) > 2 and all(map(str.startswith, texts[1:], texts))

    @property
    def text(self) -> str:
        """The value, or the pieces of a stream joined."""
        texts = [value for value in self.values if isinstance(value, str)]
        if not texts:
            return dumps(self.values[-1])
        whole = len(set(texts)) == 1 or self.is_cumulative or texts[-1] == "".join(texts[:-1])
        return texts[-1] if whole else "".join(texts)


def answer_tree(answer: Answer, redactor: Redactor) -> list[Node]:
    """Empty for an answer that is plain text. No secret is in it."""
    stream = events_of(answer.text, answer.headers.get("Content-Type", ""))
    if not stream:
        document = _read(answer.text, redactor)
        root = _node((), [document], "", "")
        return [_node(("[ ]",), [document], "", "")] if isinstance(document, list) else root.children
    kinds = defaultdict(list)
    for event in (*stream[0], *stream[1]):
        if event.data.strip() != DONE:
            data = _read(event.data, redactor)
            if not isinstance(data, dict):
                data = {"data": data if isinstance(data, str) else cleaned(event.data, redactor.everywhere)}
            document = {"_event": cleaned(event.name, redactor.everywhere), **data} if event.name else data
            kinds[condition(document)].append(document)
    tree = [_kind(asked, documents) for asked, documents in list(kinds.items())[:_KEYS]]
    uses = Counter(node.path for node in nodes(tree))
    for kind in tree:
        for node in nodes(kind.children):
            node.condition = (kind.condition or _OF_NO_KIND) if uses[node.path] > 1 else ""
    return tree


def nodes(tree: Sequence[Node]) -> Iterator[Node]:
    for node in tree:
        yield node
        yield from nodes(node.children)


def _read(text: str, redactor: Redactor) -> Any:
    try:
        return cleaned(loads(text), redactor.everywhere)
    except ValueError:
        return None


def _kind(asked: str, documents: list[dict[str, Any]]) -> Node:
    key = next((key for key in KIND_KEYS if isinstance(documents[0].get(key), str)), "")
    kind = _node((), documents, "", "")
    kind.keys, kind.events, kind.condition = (documents[0].get(key, ""),), len(documents), asked
    kind.children = [child for child in kind.children if child.keys not in ((key,), ("_event",))]
    return kind


def _node(keys: tuple[str | int, ...], values: list[Any], path: str, path_to_all: str) -> Node:
    node = Node(keys, values, path, path_to_all)
    if len(keys) >= _DEPTH:
        return node
    objects = [value for value in values if isinstance(value, dict)]
    for key in list(dict.fromkeys(key for value in objects for key in value))[:_KEYS]:
        inner = [value[key] for value in objects if key in value]
        node.children.append(_node((*keys, key), inner, step_to(path, key), step_to(path_to_all, key)))
    lists = [value for value in values if isinstance(value, list)]
    longest: list[Any] = max(lists, key=len, default=[])
    # In a conversation the reply is the last message, however many there are by then.
    is_conversation = any(_is_message(item) for item in longest)
    for index in sorted({*range(min(len(longest), _ITEMS)), len(longest) - 1} - {-1}):
        at = f"[{-1 if is_conversation and index == len(longest) - 1 else index}]"
        inner = [value[index] for value in lists if index < len(value)]
        every = path_to_all + (at if is_conversation else "[]")
        node.children.append(_node((*keys, index), inner, path + at, every))
    return node


def _is_message(item: Any) -> bool:
    fields = as_object(item)
    return any(value in _SPEAKERS for value in fields.values() if isinstance(value, str))
