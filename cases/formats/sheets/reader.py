"""Which of the kinds of sheet a table is."""

from cases.formats import deepeval
from cases.formats.errors import UnknownFormat
from cases.formats.found import Found, Options, check_count
from cases.formats.promptfoo import csv_tests
from cases.formats.sheets import case_rows, transcript_rows
from cases.formats.sheets.columns import base_in
from cases.formats.sheets.table import SheetTable, name_key
from cases.i18n import gettext as _
from cases.messages import with_suggestion


class NoKnownColumns(UnknownFormat):
    def __init__(self, table: SheetTable) -> None:
        cause = _(
            "No column holds what the user says. Head one “user” or “Question”; transcripts need “role” and "
            "“text”, scenarios “goal”. The headings found are: %(headings)s."
        )
        super().__init__(cause % {"headings": ", ".join(column.heading for column in table.columns[:12])})


def read(table: SheetTable, found: Found, options: Options) -> None:
    if csv_tests.fits(table) and not options.as_transcripts:
        return csv_tests.read(table, found)
    if deepeval.fits_sheet(table):
        return deepeval.read_sheet(table, found)
    roles = table.roles
    check_count(_least_items(table))
    found.format, found.base = _("Spreadsheet"), found.base or base_in(table.header)
    found.columns |= roles
    if {"role", "text"} <= roles:
        used = transcript_rows.read_messages(table, found)
    elif "user" in roles and options.as_transcripts:
        used = transcript_rows.read_exchanges(table, found)
    elif "user" in roles:
        used = case_rows.read_cases(table, found, options)
    elif "goal" in roles:
        used = case_rows.read_scenarios(table, found)
    elif "term" in roles:
        used = case_rows.read_terms(table, found)
    else:
        raise NoKnownColumns(table)
    for column in table.columns:
        if column.sample and column.role not in used:
            unused = _("The column “%(heading)s” is not used.") % {"heading": column.heading}
            found.note(with_suggestion(unused, column.heading, sorted(used), closeness=0.8), table.grid.name)
    for number, cells in table.above:
        if sum(map(bool, cells)) > 1:
            found.note(_("This row stands above the header and is not used."), table.grid.place(number))
    return None


def _least_items(table: SheetTable) -> int:
    """How many cases, scenarios or transcripts it has at least, told without reading them."""
    indexes = {column.role: column.index for column in table.columns if column.sample}
    role = next((role for role in ("case", "role", "user", "goal") if role in indexes), "role")
    if role == "role":
        return 0
    index = indexes[role]
    values = [
        cells[index]
        for number, cells in table.rows
        if index < len(cells) and cells[index] and (number, index) not in table.grid.merged
    ]
    return len({name_key(value) for value in values}) if role == "case" else len(values)
