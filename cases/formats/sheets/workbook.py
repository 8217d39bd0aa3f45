"""Excel workbooks, with each cell as the text that Excel shows."""

import io
import re
import warnings
from collections.abc import Iterator, Mapping
from typing import Any

from cases.formats.errors import FormatError
from cases.formats.sheets.cell_text import shown
from cases.formats.sheets.grid import Grid, check_extent
from cases.i18n import gettext as _

_LAST_ROW = 1_048_576
_MERGE = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')
_UNCALCULATED = re.compile(
    rb'<c r="([A-Z]{1,3})(\d{1,7})"(?![^<>]*t="str")[^<>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>'
)


def is_workbook(parts: Mapping[str, bytes]) -> bool:
    return "[Content_Types].xml" in parts or "mimetype" in parts


def read(data: bytes, parts: Mapping[str, bytes], language: str) -> tuple[list[Grid], list[str]]:
    """The visible sheets, and the names of the hidden ones. `parts` is the data unpacked."""
    import openpyxl

    if not any(name.startswith("xl/") and name.endswith(".xml") for name in parts):
        raise unreadable_kind()
    try:
        if any(b"<!ENTITY" in part for part in parts.values()):
            raise ValueError
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            sheets: list[Any] = book.worksheets
            budget = _Budget()
            grids = [
                _grid(sheet, parts[sheet._worksheet_path], budget, language)
                for sheet in sheets
                if sheet.sheet_state == "visible"
            ]
            return grids, [sheet.title for sheet in sheets if sheet.sheet_state != "visible"]
    except FormatError:
        raise
    except Exception:  # openpyxl lets through whatever its parsers raise.
        raise FormatError(_("This workbook is damaged. Open it in Excel and save it again.")) from None


def unreadable_kind() -> FormatError:
    return FormatError(
        _("This kind of document cannot be read. Save it as .xlsx with no password, or as CSV.")
    )


class _Budget:
    rows = cells = 0

    def spend(self, rows: int, cells: int) -> None:
        self.rows += rows
        self.cells += cells
        check_extent(self.rows, self.cells)


def _grid(sheet: Any, xml: bytes, budget: _Budget, language: str) -> Grid:
    grid = Grid([], sheet.title)
    sheet.reset_dimensions()  # Many programs write a wrong size, and rows beyond it would be lost.
    for number, cells in enumerate(sheet.iter_rows(max_row=None), 1):
        if number > _LAST_ROW:
            raise ValueError
        budget.spend(0, len(cells) or 1)
        texts = [
            "" if cell.value is None else shown(cell.value, cell.number_format, language) for cell in cells
        ]
        if any(texts):
            budget.spend(1, 0)
            grid.rows.append((number, texts))
            for column, cell in enumerate(cells):
                if texts[column] and cell.data_type == "e":
                    cause = _("A cell shows the error %(error)s. Type its text again, after an apostrophe.")
                    grid.broken[number, column] = cause % {"error": cell.value}
    for letters, row in _UNCALCULATED.findall(xml):
        grid.broken[int(row), _index(letters)] = _(
            "A formula has no result yet. Save the file in Excel first."
        )
    by_number = dict(grid.rows)
    for column, first, last in _merges(xml):
        budget.spend(0, abs(last - first))
        top = by_number.get(first, [])[column : column + 1]
        for number in range(first + 1, last + 1):
            if top and number in by_number:
                texts = by_number[number]
                budget.spend(0, max(0, column - len(texts)))
                texts += [""] * (column + 1 - len(texts))
                texts[column] = top[0]
                grid.merged.add((number, column))
    return grid


def _merges(xml: bytes) -> Iterator[tuple[int, int, int]]:
    return ((_index(letters), int(first), int(last)) for letters, first, last in _MERGE.findall(xml))


def _index(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1
