"""convlab's own file, as YAML or JSON."""

import gc
import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import ValidationError

from cases.checks.base import Check
from cases.formats import tree, yaml_slips, yaml_writer
from cases.formats.errors import FormatError, explain
from cases.formats.text import decode
from cases.i18n import gettext as _
from cases.messages import short, with_choices
from cases.script import CASE_FILE_VERSION, Branch, CaseFile
from cases.values import Value


def read(data: bytes, name: str) -> CaseFile:
    try:
        text = decode(data)
        with without_collection():
            return from_tree(tree.load(text, name), tree.Lines(text))
    except FormatError as error:
        error.file = name
        raise


def from_tree(data: Any, lines: tree.Lines) -> CaseFile:
    try:
        _check_version(data)
        yaml_slips.refuse(lines.text)
        file = CaseFile.model_validate(_shaped(data, CaseFile, ()) | {"convlab": CASE_FILE_VERSION})
    except _Misfit as misfit:
        raise FormatError(misfit.cause, place=lines.at(misfit.path)) from None
    except ValidationError as error:
        first = error.errors()[0]
        path = first["loc"]
        if first["type"] == "value_error" and isinstance(first["input"], dict):
            path += tuple(first["input"])[:1]  # A check's kind, which is what its line shows.
            raise FormatError(str(first["ctx"]["error"]), place=lines.at(path)) from None
        raise FormatError(explain(first), place=lines.at(path)) from None
    _check_ids("cases", [case.id for case in file.cases], lines)
    _check_ids("scenarios", [scenario.id for scenario in file.scenarios], lines)
    return file


def write_yaml(file: CaseFile) -> str:
    return yaml_writer.dump(file.dump(), spaced=("cases", "scenarios"))


def write_json(file: CaseFile) -> str:
    return json.dumps(file.dump(), ensure_ascii=False, indent=2) + "\n"


class Places:
    """Where the cases of a file stand, as "line 12". It costs nothing until it is asked."""

    def __init__(self, data: bytes, file: CaseFile) -> None:
        self._data, self._file = data, file

    @cached_property
    def _lines(self) -> tree.Lines:
        return tree.Lines(decode(self._data))

    @cached_property
    def _indexes(self) -> dict[str, int]:
        return {case.id: index for index, case in enumerate(self._file.cases)}

    def case(self, id: str, turn: str = "") -> str:
        """`turn` is a place as `script.walk` gives it; anything else means the case itself."""
        path: list[str | int] = ["cases", self._indexes[id]]
        for step, number in enumerate(turn.split(".")):
            if number.isdecimal():
                path += ["branches" if step % 2 else "turns", int(number) - 1]
        return self._lines.at(path)


@contextmanager
def without_collection() -> Iterator[None]:
    """Reading makes millions of objects and no cycles; looking for some would double its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class _Misfit(Exception):
    def __init__(self, cause: str, path: tree.Path) -> None:
        self.cause, self.path = cause, path


def _check_version(data: Any) -> None:
    if data is None:
        raise _Misfit(_("The file is empty."), ())
    if not isinstance(data, dict) or "convlab" not in data:
        raise _Misfit(_("A case file starts with “convlab: 1”. Other formats must be imported first."), ())
    version = short(data["convlab"], 9).removesuffix(".0")
    if version.isdecimal() and int(version) > CASE_FILE_VERSION:
        cause = _("This file is of version %(version)s, made for a newer convlab. Update convlab to read it.")
        raise _Misfit(cause % {"version": version}, ("convlab",))
    if version != str(CASE_FILE_VERSION):
        raise _Misfit(_("“convlab” gives the version of the file format, and must be 1."), ("convlab",))


def _check_ids(key: str, ids: list[str], lines: tree.Lines) -> None:
    first: dict[str, int] = {}
    for index, id in enumerate(ids):
        if first.setdefault(id, index) != index:
            cause = _("The id “%(id)s” is already used in %(place)s. Give each its own.")
            values = {"id": short(id), "place": lines.at((key, first[id], "id"))}
            raise FormatError(cause % values, place=lines.at((key, index, "id")))


@cache
def _fields(model: type[Value]) -> dict[str, tuple[bool, Any]]:
    """For each key, whether it holds a list, and the type of what it holds."""
    Branch.model_rebuild()  # It names Turn before that exists.
    fields = {}
    for name, field in model.model_fields.items():
        kind = _core(field.annotation)
        many = get_origin(kind) is tuple
        fields[name] = many, _core(get_args(kind)[0]) if many else kind
    return fields


def _core(kind: Any) -> Any:
    while get_origin(kind) in (Annotated, Union, UnionType):
        kind = get_args(kind)[0]
    return kind


def _shaped(data: Any, model: type[Value], path: tuple[str | int, ...]) -> Any:
    """The data in the model's shape: a single value becomes a list, and a key left empty is as if absent."""
    if not isinstance(data, dict):
        return data
    fields = _fields(model)
    shaped: dict[str, Any] = {}
    for key, value in data.items():
        if key not in fields:
            cause = _("The key “%(key)s” is unknown.") % {"key": short(key)}
            raise _Misfit(with_choices(cause, key, fields), (*path, key))
        many, kind = fields[key]
        if value is None or value == "":
            if model.model_fields[key].is_required():
                shaped[key] = [] if many else ""
        elif key == "excuses" and value == []:
            cause = _("An empty “excuses” would excuse every check. Name those that may fail, or remove it.")
            raise _Misfit(cause, (*path, key))
        elif many:
            items = value if isinstance(value, list) else [value]
            shaped[key] = [_part(item, kind, (*path, key, index)) for index, item in enumerate(items)]
        elif get_origin(kind) is Literal and isinstance(value, str):
            shaped[key] = _choice(value, get_args(kind))
        elif key == "tool_results" and isinstance(value, dict):
            shaped[key] = {
                tool: result if isinstance(result, str) else tree.json_text(result)
                for tool, result in value.items()
            }
        else:
            shaped[key] = value if kind is str else _part(value, kind, (*path, key))
    return shaped


def _choice(typed: str, choices: tuple[Any, ...]) -> str:
    """`EN` and `en-GB` are `en`."""
    plain = typed.strip().lower().replace("_", "-").partition("-")[0]
    return plain if plain in choices else typed


def _part(data: Any, kind: Any, path: tuple[str | int, ...]) -> Any:
    if kind is Check:
        return _with_typed_arguments(data)
    return _shaped(data, kind, path) if isinstance(kind, type) and issubclass(kind, Value) else data


def _with_typed_arguments(check: Any) -> Any:
    """A tool's arguments and a field's value are JSON, where a bare 2 is a number."""
    if isinstance(check, list):
        return [_with_typed_arguments(item) for item in check]
    if not isinstance(check, dict):
        return check
    return {
        key: tree.typed(setting) if key in ("with", "is") else _with_typed_arguments(setting)
        for key, setting in check.items()
    }
