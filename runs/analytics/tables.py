"""Tables that a page shows and that download as CSV."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from cases.formats.sheets.table_writer import CSV_TYPE, Rows, write_csv
from convlab.web import params
from convlab.web.downloads import attachment


@dataclass(frozen=True)
class Cell:
    value: str | int | float | None  # What a spreadsheet gets.
    url: str = ""
    text: str = ""  # What the page shows, where that differs.

    def __str__(self) -> str:
        if self.text or self.value is None:
            return self.text or "–"
        return self.value if isinstance(self.value, str) else number_format(self.value, force_grouping=True)


@dataclass(frozen=True)
class Table:
    name: str  # In `?csv=` and the file's name.
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]


def percent(share: float | None) -> str:
    """Never 100% or 0% by rounding: one failure in a thousand must show."""
    if share is None:
        return "–"
    whole = min(max(round(100 * share), 1), 99) if 0 < share < 1 else round(100 * share)
    return _("%(number)d%%") % {"number": whole}


def count_cell(count: int, url: str) -> Cell:
    return Cell(count, url if count else "")


def share_cell(share: float | None, url: str = "") -> Cell:
    return Cell(None) if share is None else Cell(round(100 * share, 2), url, percent(share))


def asked_csv(request: HttpRequest) -> str:
    return params.text(request.GET, "csv")


def csv_of(request: HttpRequest, tables: Iterable[Table]) -> HttpResponse:
    """The table that `?csv=` names."""
    for table in tables:
        if table.name == asked_csv(request):
            return csv_file(table.name, table.columns, ([cell.value for cell in row] for row in table.rows))
    raise Http404


def csv_file(name: str, columns: Sequence[str], rows: Rows) -> HttpResponse:
    return attachment(write_csv([columns, *rows]), CSV_TYPE, f"convlab-{name}.csv")
