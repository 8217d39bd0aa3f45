"""YAML and JSON as plain lists, dicts and text, with nothing converted and nothing run."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import yaml

from cases.formats.errors import FormatError, at_line
from cases.i18n import gettext as _
from cases.messages import short

MAX_DEPTH = 64
MAX_ALIASED = 20_000_000  # What aliases may add to a file, in characters; every value counts ten more.

Path = Sequence[str | int]

Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_LITERAL = re.compile(r"true|false|null|-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")
NO_BREAK = re.compile(r"[ -]*(?:[a-z_]+:)?[\xa0\u202f]")  # Where YAML needs a space.
_LINES_BACK = 5
_NO_KEY = object()
_MERGE = object()


class Bare(str):
    """Unquoted text that JSON would read as a number, true, false or null."""


def typed(data: Any) -> Any:
    """The data with bare numbers and truth values as such, unless that would respell them like `1.10`."""
    if isinstance(data, dict):
        return {key: typed(value) for key, value in data.items()}
    if isinstance(data, list):
        return [typed(item) for item in data]
    if isinstance(data, Bare):
        return json.loads(data) if len(data) < 400 and json.dumps(json.loads(data)) == data else str(data)
    return data


def json_text(data: Any) -> str:
    """The data as JSON, with numbers spelled as they were typed."""
    if isinstance(data, dict):
        return (
            "{" + ", ".join(f"{json_text(str(key))}: {json_text(value)}" for key, value in data.items()) + "}"
        )
    if isinstance(data, list):
        return "[" + ", ".join(map(json_text, data)) + "]"
    return str(data) if isinstance(data, Bare) else json.dumps(data, ensure_ascii=False)


def load(text: str, name: str = "") -> Any:
    """JSON if it looks so, else YAML."""
    if text.lstrip()[:1] not in ("{", "["):
        return load_yaml(text)
    try:
        return load_json(text)
    except FormatError as refusal:
        if name.lower().endswith((".yaml", ".yml")):
            return load_yaml(text)
        raise refusal


class _RepeatedKey(Exception):
    pass


def load_json(text: str, first_line: int = 1) -> Any:
    try:
        data = json.loads(
            text, parse_int=Bare, parse_float=Bare, parse_constant=str, object_pairs_hook=_once, strict=False
        )
    except json.JSONDecodeError as error:
        cause = _("This is not valid JSON: %(problem)s.") % {"problem": error.msg.removesuffix(" at")}
        if text[error.pos : error.pos + 1] in tuple("]}/#,"):
            cause += " " + _("JSON allows no comments, and no comma after the last item.")
        raise FormatError(cause, place=at_line(first_line + error.lineno - 1)) from None
    except RecursionError:
        raise _too_deep(first_line) from None
    except _RepeatedKey as repeat:
        raise _repeated(str(repeat), first_line - 1 + _line_of_repeat(text)) from None
    level = [data]
    for _depth in range(MAX_DEPTH + 1):
        level = [child for node in level if isinstance(node, dict | list) for child in _children(node)]
        if not level:
            return data
    raise _too_deep(first_line)


def _children(data: dict[str, Any] | list[Any]) -> Any:
    return data.values() if isinstance(data, dict) else data


def _once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping: dict[str, Any] = {}
    for key, value in pairs:
        if key in mapping:
            raise _RepeatedKey(key)
        mapping[key] = value
    return mapping


def _line_of_repeat(text: str) -> int:
    seen: list[set[str]] = []
    for token in re.finditer(r'("(?:[^"\\]|\\.)*+")(\s*:)?|[{}]', text):
        if token[0] == "{":
            seen.append(set())
        elif token[0] == "}":
            seen.pop()
        elif token[2]:
            key = json.loads(token[1], strict=False)
            if key in seen[-1]:
                return text.count("\n", 0, token.start()) + 1
            seen[-1].add(key)
    return 1


def load_yaml(text: str) -> Any:
    """Built from the parser's events: PyYAML's own composer recurses in C, and deep nesting crashes it."""
    try:
        return _Builder().build(iter(Loader(text).get_event, None))
    except yaml.MarkedYAMLError as error:
        raise _bad_yaml(error, text) from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + 1
        raise FormatError(_("This line holds a control character. Remove it."), place=at_line(line)) from None


@dataclass(slots=True)
class _Open:
    """A list or mapping whose end has not come yet."""

    data: Any
    anchor: str | None = None
    size_before: int = 0
    key: Any = _NO_KEY
    merged: Any = None
    height: int = 0


class _Builder:
    def __init__(self) -> None:
        self.stack = [_Open([])]
        self.anchors: dict[str, tuple[Any, int, int]] = {}  # Value, size and height.
        self.size = self.aliased = 0

    def build(self, events: Iterator[Any]) -> Any:
        for event in events:
            kind = type(event)
            if kind is yaml.ScalarEvent:
                self._add(self._scalar(event), event)
            elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                if len(self.stack) > MAX_DEPTH:
                    raise _too_deep(_line(event))
                self.stack.append(
                    _Open({} if kind is yaml.MappingStartEvent else [], event.anchor, self.size)
                )
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                self._add(self._close(event), event)
            elif kind is yaml.AliasEvent:
                self._add(self._alias(event), event)
        documents = [key for key in self.stack[0].data if key != ""]
        if len(documents) > 1:
            raise FormatError(_("This file holds several YAML documents. Put each in a file of its own."))
        return documents[0] if documents else None

    def _scalar(self, event: Any) -> Any:
        value = event.value
        self.size += len(value) + 10
        if event.tag is not None:
            if not event.tag.endswith((":str", ":int", ":float", ":bool")):
                cause = _("YAML takes “!” at the start of a text as an instruction. Put the text in quotes.")
                raise FormatError(cause, place=at_line(_line(event)))
        elif not event.style:
            if _LITERAL.fullmatch(value):
                value = Bare(value)
            elif value == "<<" and self.stack[-1].key is _NO_KEY and type(self.stack[-1].data) is dict:
                return _MERGE
        if event.anchor:
            self.anchors[event.anchor] = value, len(value) + 10, 0
        return value

    def _close(self, event: Any) -> Any:
        done = self.stack.pop()
        self.size += 10
        if done.merged is not None:
            for other in done.merged if isinstance(done.merged, list) else [done.merged]:
                if not isinstance(other, dict):
                    raise FormatError(_("“<<” can only merge keys with values."), place=at_line(_line(event)))
                done.data = other | done.data
        if done.anchor:
            self.anchors[done.anchor] = done.data, self.size - done.size_before, done.height + 1
        if done.height >= self.stack[-1].height:
            self.stack[-1].height = done.height + 1
        return done.data

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self.anchors:
            cause = _("YAML takes “*%(name)s” as an alias. Put text that starts with * in quotes.")
            raise FormatError(cause % {"name": short(event.anchor)}, place=at_line(_line(event)))
        value, size, height = self.anchors[event.anchor]
        self.size += size
        self.aliased += size
        if self.aliased > MAX_ALIASED:
            raise FormatError(_("The aliases in this file repeat too much."), place=at_line(_line(event)))
        if len(self.stack) + height > MAX_DEPTH + 1:
            raise _too_deep(_line(event))
        self.stack[-1].height = max(self.stack[-1].height, height)
        return value

    def _add(self, value: Any, event: Any) -> None:
        parent = self.stack[-1]
        if type(parent.data) is list:
            parent.data.append(value)
        elif parent.key is _NO_KEY:
            if isinstance(value, dict | list):
                cause = _("YAML takes these brackets as structure. Put the text in quotes.")
                raise FormatError(cause, place=at_line(_line(event)))
            if value in parent.data or (value is _MERGE and parent.merged is not None):
                raise _repeated("<<" if value is _MERGE else value, _line(event))
            parent.key = value
        else:
            if parent.key is _MERGE:
                parent.merged = value
            else:
                parent.data[parent.key] = value
            parent.key = _NO_KEY


def _line(event: Any) -> int:
    return event.start_mark.line + 1


def _too_deep(line: int) -> FormatError:
    cause = _("The data is nested more than %(limit)s levels deep.") % {"limit": MAX_DEPTH}
    return FormatError(cause, place=at_line(line))


def _repeated(key: str, line: int) -> FormatError:
    cause = _("The key “%(key)s” is given twice. Keep one, or start a new list item with a dash.")
    return FormatError(cause % {"key": short(key)}, place=at_line(line))


def _bad_yaml(error: yaml.MarkedYAMLError, text: str) -> FormatError:
    unclosed = error.context and ("quoted" in error.context or "flow" in error.context)
    mark = (error.context_mark if unclosed else error.problem_mark) or error.context_mark
    number = mark.line if mark else 0
    if "nesting depth" in str(error.problem):  # Newer versions of libyaml notice first.
        return _too_deep(number + 1)
    # The parser may notice only a few lines on, and its own words would not help.
    for index, line in list(enumerate(text.split("\n")[: number + 1]))[::-1][:_LINES_BACK]:
        if NO_BREAK.match(line):
            return no_break_space(index + 1)
        if re.match(r"[ -]*\t", line) and index >= number - 1:
            return FormatError(_("Indent with spaces, not tabs."), place=at_line(index + 1))
    hint = _("Check the indentation, and put text with a colon or a leading symbol in quotes.")
    cause = _("This is not valid YAML: %(problem)s.") % {"problem": error.problem}
    return FormatError(f"{cause} {hint}", place=at_line(number + 1))


def no_break_space(line: int) -> FormatError:
    cause = _("A no-break space stands here, as in text copied from a web page. Type a plain space.")
    return FormatError(cause, place=at_line(line))


class Lines:
    """Where things stand in a text that `load` has accepted. It parses again, and only when asked."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def _root(self) -> yaml.Node | None:
        text = self.text
        if text.lstrip()[:1] in ("{", "["):  # JSON is YAML but for tabs, some characters and some escapes.
            text = re.sub(r"\\u|[^\n -~\xa0-\u2027]", " ", text.replace("\\\\", "  "))
        try:
            return next(yaml.compose_all(text, Loader), None)
        except yaml.YAMLError:
            return None

    def at(self, path: Path) -> str:
        """The line of the deepest part of the path that exists, in words."""
        node = self._root
        if node is None:
            return ""
        found = node
        for part in path:
            if isinstance(node, yaml.SequenceNode) and isinstance(part, int) and part < len(node.value):
                found = node = node.value[part]
            elif isinstance(node, yaml.MappingNode):
                found, node = next((pair for pair in node.value if pair[0].value == part), (found, node))
        return at_line(_line(found))
