"""promptfoo's configuration and test files in YAML or JSON, with the files that they refer to."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from cases.formats import records, tree
from cases.formats.errors import FormatError
from cases.formats.fields import as_list
from cases.formats.found import Found, Options, reading
from cases.formats.promptfoo import csv_tests
from cases.formats.promptfoo.converter import Converter
from cases.formats.sheets import delimited
from cases.formats.sheets.table import SheetTable, known_headings
from cases.i18n import gettext as _
from cases.messages import short

TextOf = Callable[[str], str | None]
Expand = Callable[[str], list[str]]
"""The references that one stands for, since it may have wildcards."""

_A_FILE = re.compile(r"file://.*|\S+\.(txt|md|json|jsonl|ya?ml|csv|j2|js|py)(:\w+)?")


def fits(data: Any) -> bool:
    if isinstance(data, list):
        return bool(data) and isinstance(data[0], dict) and bool(data[0].keys() & {"vars", "assert"})
    return isinstance(data, dict) and bool(data.keys() & {"tests", "prompts", "defaultTest"})


def read(data: Any, lines: tree.Lines, found: Found, text_of: TextOf, expand: Expand) -> None:
    config, path = (data, ("tests",)) if isinstance(data, dict) else ({"tests": data}, ())
    default = config.get("defaultTest")
    if isinstance(default, str) and default:
        default = tree.load(_needed(default, text_of), default)
    converter = Converter(found, _prompt(config, lines, found, text_of), default, text_of)
    items = [(lines.at((*path, index)), item) for index, item in enumerate(as_list(config.get("tests")))]
    converter.add(_tests(items, text_of, expand))
    for key in ("providers", "targets", "scenarios", "redteam", "extensions"):
        if config.get(key):
            found.note_setting(key, lines.at([key]))


def _prompt(config: dict[str, Any], lines: tree.Lines, found: Found, text_of: TextOf) -> str:
    prompts = as_list(config.get("prompts"))
    if len(prompts) > 1:
        found.note(_("Only the first prompt is used."), lines.at(["prompts", 1]))
    prompt = prompts[0] if prompts else ""
    if isinstance(prompt, dict):
        prompt = prompt.get("raw") or prompt.get("id") or next(iter(prompt), "")
    if not isinstance(prompt, str):
        prompt = tree.json_text(prompt)
    if not _A_FILE.fullmatch(prompt):
        return prompt
    text = None if re.search(r"\.(js|ts|py)\b", prompt) else text_of(prompt)
    if text is None:
        note = _("The prompt in %(file)s is missing or a script, so only a variable is sent.")
        found.note(note % {"file": short(prompt)}, lines.at(["prompts"]))
        return ""
    first, *others = text.split("\n---\n")
    if others:
        found.note(_("Only the first prompt is used."), lines.at(["prompts"]))
    return first


def _tests(items: list[tuple[str, Any]], text_of: TextOf, expand: Expand) -> Iterator[tuple[str, Any]]:
    seen: set[str] = set()
    for place, item in items:
        if not isinstance(item, str):
            yield place, item
            continue
        for reference in expand(item):
            name = reference.removeprefix("file://")
            if name not in seen:
                seen.add(name)
                with reading(place):
                    text = _needed(reference, text_of)
                with reading(file=name):
                    tests = list(_tests_in(name, text))
                yield from ((f"{name}, {within}", test) for within, test in tests)


def _tests_in(name: str, text: str) -> Iterator[tuple[str, Any]]:
    if name.endswith(".csv"):
        grid = delimited.read(text, lambda cells: known_headings(cells, Options()))
        yield from csv_tests.tests(SheetTable(grid, Options())) if grid.rows else ()
    elif name.endswith(".jsonl"):
        yield from records.documents(text)
    else:
        lines = tree.Lines(text)
        yield from ((lines.at([index]), test) for index, test in enumerate(as_list(tree.load(text, name))))


def _needed(reference: str, text_of: TextOf) -> str:
    text = text_of(reference) if reference.endswith((".csv", ".json", ".jsonl", ".yaml", ".yml")) else None
    if text is None:
        cause = _("The tests in %(file)s cannot be read. Import them, as YAML, JSON or CSV, with this file.")
        raise FormatError(cause % {"file": short(reference)})
    return text
