"""The sources and fields of a reply, from what their paths found in an answer or its events."""

from collections.abc import Sequence
from typing import Any

from cases.transcript import Source
from runs.targets.data import dumps, flattened

# Our own name comes first. The others spare a path the renaming for the usual frameworks.
_KEYS = {
    "id": ("id", "sourceId", "source_id", "doc_id", "document_id", "doc", "source"),
    "title": ("title", "document_name", "name", "filename"),
    "url": ("url", "uri", "link"),
    "text": ("text", "page_content", "content", "snippet", "passage", "excerpt", "chunk"),
}
_LONGEST_NAME = 120  # A longer text that stands alone is a passage.


def sources_in(matches: Sequence[Any]) -> tuple[Source, ...] | None:
    """None where the path found nothing, or nothing that is a source. An empty list means no sources."""
    items = flattened(matches)
    sources = [source for source in map(_source, items) if source != Source()]
    return tuple(dict.fromkeys(sources)) if sources or (matches and not items) else None


def parts_not_found(matches: Sequence[Any]) -> list[str]:
    """The parts that a path names, as `{id: doc}` does, and that are null in every source."""
    items = [item for item in flattened(matches) if isinstance(item, dict)]
    return [part for part in _KEYS if items and all(item.get(part, "") is None for item in items)]


def field_in(matches: Sequence[Any]) -> Any:
    """The last value. `a && b` gives false for each event that it misses, so any other value goes first."""
    values = [match for match in matches if match is not None]
    return next((value for value in reversed(values) if value is not False), False if values else None)


def _source(item: Any) -> Source:
    if isinstance(item, dict):
        places = [item, item["metadata"]] if isinstance(item.get("metadata"), dict) else [item]
        found = {
            part: next(filter(None, (_text(place.get(key)) for place in places for key in keys)), "")
            for part, keys in _KEYS.items()
        }
        return Source(**found)
    text = _text(item)
    if text.startswith(("http://", "https://")):
        return Source(url=text)
    return Source(text=text) if len(text) > _LONGEST_NAME else Source(id=text)


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(part for part in value if isinstance(part, str))
    if isinstance(value, str):
        return value.strip()
    return dumps(value) if type(value) in (int, float) else ""
