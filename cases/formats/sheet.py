"""Which of the kinds of sheet a table is."""

from cases.formats import promptfoo_sheet, sheet_cases, sheet_transcripts
from cases.formats.errors import FormatError
from cases.formats.found import Found, Options
from cases.formats.table import Table
from cases.i18n import gettext as _
from cases.spelling import with_suggestion


class NoKnownColumns(FormatError):
    def __init__(self, table: Table) -> None:
        cause = _(
            "No column holds what the user says. Head one “user” or “Question”; transcripts need “role” and "
            "“text”, scenarios “goal”. The headings found are: %(headings)s."
        )
        super().__init__(cause % {"headings": ", ".join(column.heading for column in table.columns[:12])})


def read(table: Table, found: Found, options: Options) -> None:
    if promptfoo_sheet.fits(table) and not options.as_transcripts:
        return promptfoo_sheet.read(table, found)
    roles = table.roles
    found.format = _("Spreadsheet")
    if {"role", "text"} <= roles:
        used = sheet_transcripts.read_messages(table, found)
    elif "user" in roles and options.as_transcripts:
        used = sheet_transcripts.read_exchanges(table, found)
    elif "user" in roles:
        used = sheet_cases.read_cases(table, found, options)
    elif "goal" in roles:
        used = sheet_cases.read_scenarios(table, found)
    elif "term" in roles:
        used = sheet_cases.read_terms(table, found)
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
