"""A check as a line that a person can type into a cell: `calls: book(seats = 2) x1 OR mentions: sold out`."""

import json
import re
from contextlib import suppress
from typing import Any

from cases.checks.base import Check, CheckInput
from cases.checks.calls import Calls
from cases.checks.registry import KINDS, AnyOf, Not, Warn, parse_check
from cases.formats.errors import FormatError
from cases.formats.sheets.columns import guess
from cases.i18n import gettext as _
from cases.messages import short
from cases.values import storable_data

_CALL = re.compile(
    r"(?P<name>[^()]*?)\s*(?:\((?P<arguments>.*)\))?"
    r"(?:(?:(?<=\))|\s)\s*+(?:[x×]\s?(?P<times>\d{1,9})|(?P<count>\d{1,9})\s?[x×]))?",
    re.S | re.I,
)
_OR = re.compile(r"\s(?:OR|ODER)\s+(?=[^:]{1,40}:)")
_NO = ("no", "false", "nein", "falsch")
_YES = ("yes", "true", "ja", "wahr", "x")
_LONGEST_CALL_NAME = 500


def read_check(text: str) -> Check:
    """Of a line that names its kind."""
    return _parsed(_written(text), text)


def read_value(kind: str, text: str) -> Check:
    """Of a line in the column of its kind."""
    return _parsed({kind: _written(text) if kind == Warn.kind else _value(kind, text)}, text)


def read_choices(lines: list[str]) -> Check:
    choices = [read_check(line) for line in lines]
    flat = [inner for check in choices for inner in (check.value if isinstance(check, AnyOf) else [check])]
    return _parsed({AnyOf.kind: [check.written() for check in flat]}, " | ".join(lines))


def check_text(check: Check) -> str | None:
    """None where reading it back would give another check."""
    text = _text(check)
    with suppress(FormatError):
        if text == text.strip() and "\r" not in text and _plain(read_check(text)) == _plain(check):
            return text
    return None


def value_text(check: Check) -> str | None:
    """The same without its kind."""
    text = check_text(check)
    return text and text.removeprefix(f"{check.kind}: ")


def _parsed(written: dict[str, Any], text: str) -> Check:
    try:
        return parse_check(written)
    except ValueError as error:
        raise _refusal(text, str(error)) from None


def _refusal(text: str, cause: str) -> FormatError:
    return FormatError(
        _("The check “%(text)s” cannot be read. %(cause)s") % {"text": short(text), "cause": cause}
    )


def _written(text: str) -> dict[str, Any]:
    kind, rest = _named(text)
    if kind == Warn.kind:
        return {kind: _choices(rest)}
    return _choices(text)


def _choices(text: str) -> dict[str, Any]:
    choices = [_one(part) for part in _OR.split(text)]
    return {AnyOf.kind: choices} if len(choices) > 1 else choices[0]


def _one(text: str) -> dict[str, Any]:
    kind, rest = _named(text)
    if kind == Not.kind:
        inner, rest = _named(rest)
        return {kind: {inner: _value(inner, rest)}}
    return {kind: _value(kind, rest)}


def _named(text: str) -> tuple[str, str]:
    """A kind may be spelled as its column may be."""
    name, colon, rest = (part.strip() for part in text.partition(":"))
    if not colon:
        raise _refusal(text, _("Write its kind first, as in “mentions: refund” or “calls: book”."))
    kind = name.lower().replace(" ", "_")
    return (role if kind not in KINDS and (role := guess(name)[0]) in KINDS else kind), rest


def _value(kind: str, text: str) -> Any:
    match KINDS[kind].input if kind in KINDS else None:
        case CheckInput.PHRASES:
            phrases = [phrase.strip() for phrase in text.split(";") if phrase.strip()]
            return phrases[0] if len(phrases) == 1 else phrases
        case CheckInput.TOOLS:
            return [name.strip() for name in re.split(r"-?>|→", text) if name.strip()]
        case CheckInput.TOOL_CALL:
            return _call(text)
        case CheckInput.FIELD:
            name, wanted = _pair(text)
            return {"name": name, "is": wanted}
        case CheckInput.YES_NO | CheckInput.NOTHING if text.lower() in (*_YES, *_NO):
            return text.lower() in _YES
        case CheckInput.NUMBER:
            return re.sub(r"^(\d+),(\d\d?)$", r"\1.\2", text)
    return text


def _call(text: str) -> Any:
    found = len(text.partition("(")[0]) <= _LONGEST_CALL_NAME and _CALL.fullmatch(text)
    if not found or re.search("[,;=]", found["name"]):
        raise _refusal(
            text, _("Write a call as “book(seats = 2; class = economy) x1”, and put | between calls.")
        )
    call: dict[str, Any] = {}
    if arguments := [_pair(part) for part in _arguments(found["arguments"] or "") if part.strip()]:
        call["with"] = dict(arguments)
    if times := found["times"] or found["count"]:
        call["times"] = int(times)
    return {"name": found["name"], **call} if call else found["name"]


def _arguments(text: str) -> list[str]:
    """Split at semicolons outside quotes, and at a comma that another `name =` follows."""
    return re.findall(r'(?:"(?:[^"\\]|\\.)*+"|[^;,]|,(?! *+\w++ *+=))++', text)


def _pair(text: str) -> tuple[str, Any]:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not (equals and name):
        raise _refusal(text, _("Write “%(line)s” as “name = value”.") % {"line": short(text.strip())})
    return name, _typed(value)


def _typed(text: str) -> Any:
    """Numbers and the like as such, unless that would respell them like `1.10`."""
    with suppress(ValueError, RecursionError):
        value = json.loads(text, parse_constant=str)
        if isinstance(value, str | list | dict) or json.dumps(value) == text:
            return storable_data(value)
    return text


def _text(check: Check) -> str:
    if isinstance(check, AnyOf):
        return " OR ".join(map(_text, check.value))
    if isinstance(check, Not | Warn):
        return f"{check.kind}: {_text(check.value)}"
    return f"{check.kind}: {_value_text(check)}"


def _value_text(check: Check) -> str:
    if isinstance(check, Calls):
        arguments = "; ".join(_pair_text(*pair) for pair in check.call.arguments.items())
        times = "" if check.call.times is None else f" x{check.call.times}"
        return check.call.name + (f"({arguments})" if arguments else "") + times
    match check.input:
        case CheckInput.PHRASES:
            return "; ".join(check.phrases())
        case CheckInput.TOOLS:
            return " > ".join(check.value)
        case CheckInput.FIELD:
            return _pair_text(check.value.name, check.value.wanted)
        case CheckInput.YES_NO | CheckInput.NOTHING:
            return "yes" if check.value else "no"
    return str(check.value)


def _pair_text(name: str, value: Any) -> str:
    bare = (
        isinstance(value, str)
        and re.fullmatch(r'[^\s;="]([^;="\r\n]*[^\s;="])?', value)
        and _typed(value) == value
    )
    return f"{name} = {value if bare else json.dumps(value, ensure_ascii=False)}"


def _plain(check: Check) -> dict[str, Any]:
    """Without the choice between one phrase and a list of one, or a tool's name and a call of it."""

    def listed(leaf: Check) -> Check:
        if isinstance(leaf, Calls):
            return Calls(value=leaf.call)
        return type(leaf)(value=tuple(leaf.phrases())) if leaf.input == CheckInput.PHRASES else leaf

    return check.mapped(listed).written()
