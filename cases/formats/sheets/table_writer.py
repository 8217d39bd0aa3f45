"""Tables as CSV and xlsx, in which no one's text can become a formula."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

CSV_TYPE = "text/csv; charset=utf-8"
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MAX_XLSX_CELL = 32_767  # Excel's limit; longer text is cut and ends in an ellipsis.

Cell = str | int | float | None
Rows = Iterable[Sequence[Cell]]

# Apostrophes that were there already get one more, so that taking one away is always right.
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]|'*[\t\r]")


def write_csv(rows: Rows) -> bytes:
    """UTF-8 with the mark that Excel needs to see that. Text like a formula gets a leading apostrophe."""
    out = io.StringIO()
    csv.writer(out).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return out.getvalue().encode("utf-8-sig", "replace")


def unguarded(cell: str) -> str:
    """A CSV cell as it was before `write_csv`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_xlsx(sheets: Mapping[str, Rows]) -> bytes:
    """One sheet per name. Each one's first row is its heading."""
    import xlsxwriter

    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        heading = book.add_format({"bold": True, "bottom": 1})
        # The text format also keeps what is typed later, such as 007, as it is.
        text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        number = book.add_format({"valign": "top"})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(re.sub(r"[\[\]:*?/\\']", " ", name)[:31])
            sheet.freeze_panes(1, 0)
            widths: dict[int, int] = {}
            for down, row in enumerate(rows):
                for across, cell in enumerate(row):
                    widths[across] = max(widths.get(across, 10), len(str(cell)))
                    if isinstance(cell, int | float):
                        sheet.write_number(down, across, cell, number)
                    elif cell:
                        _write_text(sheet, down, across, cell, text if down else heading)
            for across, width in widths.items():
                sheet.set_column(across, across, min(width, 60) + 2, text)
    return out.getvalue()


def fitted_to_cell(text: str) -> str:
    return text[: MAX_XLSX_CELL - 1] + "…" if len(text) > MAX_XLSX_CELL else text


def _write_text(sheet: Any, down: int, across: int, text: str, style: Any) -> None:
    text = fitted_to_cell(text)
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own rich-text XML and write it unescaped.
        sheet.write_rich_string(down, across, text[:1], text[1:2], text[2:], style)
    else:
        sheet.write_string(down, across, text, style)
