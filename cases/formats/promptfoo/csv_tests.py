"""promptfoo's tests as CSV: variables in columns, assertions in `__expected`."""

import re
from collections.abc import Iterator
from typing import Any

from cases.formats.found import Found
from cases.formats.promptfoo import converter
from cases.formats.sheets.table import SheetTable

# A cell that starts with none of these is a text that the reply must equal.
_KINDS = (
    r"i?contains[a-z-]*|equals|starts-with|regex|is-[a-z-]+|llm-rubric|grade|g-eval|model-graded-[a-z]+|factuality"
    r"|latency|cost|javascript|fn|eval|python|ruby|file|webhook|similar|classifier|moderation|levenshtein|bleu|gleu"
    r"|meteor|rouge-n|perplexity[a-z-]*|answer-relevance|context-[a-z]+|select-best|finish-reason|word-count"
)
_ASSERTION = re.compile(rf"((?:not-)?(?:{_KINDS}))(?:\(([\d.]+)\))?(?::(.*))?", re.DOTALL)
_ALIASES = {"grade": "llm-rubric", "fn": "javascript", "eval": "javascript"}


def fits(table: SheetTable) -> bool:
    return any(column.heading.lower().startswith(("__expected", "__metadata")) for column in table.columns)


def read(table: SheetTable, found: Found) -> None:
    converter.Converter(found).add(tests(table))


def tests(table: SheetTable) -> Iterator[tuple[str, dict[str, Any]]]:
    for number, cells in table.rows:
        table.check_row(number, cells)
        test: dict[str, Any] = {"vars": {}, "assert": [], "metadata": {}, "options": {}}
        for column in table.columns:
            heading, cell = column.heading.lower(), "".join(cells[column.index : column.index + 1])
            if not cell:
                continue
            if heading.startswith("__expected"):
                test["assert"].append(_assertion(cell))
            elif heading.startswith("__metadata:"):
                test["metadata"][column.heading.partition(":")[2]] = cell
            elif heading == "__description":
                test["description"] = cell
            elif heading.startswith("__"):
                test["options"][heading[2:]] = cell
            else:
                test["vars"][column.heading] = cell
        yield table.grid.place(number), test


def _assertion(cell: str) -> dict[str, str]:
    if not (parts := _ASSERTION.fullmatch(cell)):
        return {"type": "equals", "value": cell}
    kind, threshold, value = parts.groups("")
    return {"type": _ALIASES.get(kind, kind), "threshold": threshold, "value": value.strip()}
