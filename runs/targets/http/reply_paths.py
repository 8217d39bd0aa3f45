"""Finding the places in an answer where the reply may be, the likeliest first."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from runs.targets.data import as_object, dumps

KIND_KEYS = ("type", "event", "_event")


def likely_paths(documents: Sequence[Any], said: Collection[str] = ()) -> list[str]:
    """`documents` are the events of a stream, or one answer. What the user `said` is no reply."""
    found: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for document in documents:
        for path, text in _texts(document):
            if text.strip() not in said:
                found[path][condition(document)].append(text)
    # Where several kinds of event use one key, as for reasoning and reply, each is offered by itself.
    texts = {
        f"{asked}{path}" if len(kinds) > 1 else path: pieces
        for path, kinds in found.items()
        if path not in KIND_KEYS or len(documents) == 1
        for asked, pieces in kinds.items()
    }
    return sorted(texts, key=lambda path: likelihood(path, texts[path]), reverse=True)


def step_to(path: str, key: str) -> str:
    step = key if key.isascii() and key.isidentifier() else dumps(key)
    return f"{path}.{step}" if path else step


def condition(document: Any) -> str:
    """The start of a path that holds only for this kind of event."""
    fields = as_object(document)
    key = next((key for key in KIND_KEYS if isinstance(fields.get(key), str)), None)
    return f"{key} == '{fields[key]}' && " if key and not {"'", "\\"} & set(fields[key]) else ""


def likelihood(path: str, pieces: list[str]) -> tuple[bool, bool, int]:
    """Prose comes before ids and names, which have no spaces and are the same in each event."""
    text = "".join(dict.fromkeys(pieces))
    aside = any(
        word in path.lower()
        for word in ("reason", "think", "thought", "source", "document", "citation", "tool")
    )
    return " " in text and not aside, " " in text, len(text)


def _texts(data: Any, path: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(data, str) and data.strip() and path not in ("", "_event"):
        yield path, data
    elif isinstance(data, list):
        for index in (0, -1)[: len(data)]:  # In a list of messages the reply is the last.
            yield from _texts(data[index], f"{path}[{index}]")
    elif isinstance(data, dict):
        for key, value in data.items():
            yield from _texts(value, step_to(path, key))
