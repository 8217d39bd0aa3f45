"""A grid with its header found and a role for each column."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from cases.formats.chats.dialogue import SPEAKERS
from cases.formats.errors import FormatError
from cases.formats.found import Options
from cases.formats.sheets.columns import ROLES, guess, plain, variable_in
from cases.formats.sheets.grid import Grid, Row
from cases.i18n import gettext as _
from cases.messages import short

_MAX_COLUMNS = 500
_HEADER_WITHIN = 40  # Rows; above it may stand a title and remarks.
_TYPED_SPACE = re.compile(r"[ \t\n\xa0]+")
_NOT_KEPT = re.compile(
    r"[\x00-\x1f\x7f-\x9f\ufeff\ufffe\uffff]|[^\S ]|(?<= ) |\\(?=u[0-9a-f]{4})|_(?=x[0-9A-F]{4}_)"
)


@dataclass
class Column:
    index: int
    heading: str  # Unique in its table.
    role: str
    sample: str  # Its first value.


@dataclass
class Record:
    """A row's values by role."""

    place: str
    cells: dict[str, list[str]] = field(default_factory=dict)
    merged: set[str] = field(default_factory=set)  # Roles whose cell is shared with the row above.
    variables: list[tuple[str, str]] = field(default_factory=list)  # Names and values.

    def text(self, role: str) -> str:
        return self.cells.get(role, [""])[0]

    def values(self, role: str) -> list[str]:
        return [value for cell in self.cells.get(role, ()) for value in split(cell)]


def split(cell: str) -> list[str]:
    return [part.strip().replace("\\|", "|") for part in re.split(r"(?<!\\)\|", cell) if part.strip()]


def join(values: list[str] | tuple[str, ...]) -> str:
    return " | ".join(value.strip().replace("|", "\\|") for value in values)


def known_headings(cells: list[str], options: Options) -> int:
    named = {plain(heading) for heading in options.columns}
    return sum(
        1
        for cell in cells[:_MAX_COLUMNS]
        if cell and (guess(cell)[0] or cell.startswith("__") or plain(cell) in named)
    )


class SheetTable:
    def __init__(self, grid: Grid, options: Options) -> None:
        self.grid = grid
        start = -1 if options.no_header else _header_index(grid.rows[:_HEADER_WITHIN], options)
        self.header = grid.rows[start][1] if start >= 0 else []
        self.above = grid.rows[: max(start, 0)]
        self.rows = [row for row in grid.rows[start + 1 :] if row[1] != self.header]
        self.columns = _columns(self.header, self.rows)
        _assign_roles(self.columns, options)

    @cached_property
    def roles(self) -> set[str]:
        return {column.role for column in self.columns}

    def check_row(self, number: int, cells: list[str]) -> None:
        if self.grid.delimiter and self.header and any(cells[len(self.header) :]):
            cause = _("This row has more cells than the header. Put text with “%(mark)s” in quotes.")
            raise FormatError(cause % {"mark": self.grid.delimiter}, place=self.grid.place(number))

    def records(self, used: set[str]) -> Iterator[Record]:
        """The rows that have a value in one of the used roles."""
        columns = [column for column in self.columns if column.role in used]
        for role, count in Counter(column.role for column in columns).items():
            if count > 1 and not ROLES[role].several:
                cause = _("The columns %(headings)s mean the same. Keep one of them.")
                raise FormatError(
                    cause
                    % {"headings": ", ".join(column.heading for column in columns if column.role == role)}
                )
        for number, cells in self.rows:
            self.check_row(number, cells)
            record = Record(self.grid.place(number))
            for column in columns:
                if why := self.grid.broken.get((number, column.index)):
                    raise FormatError(why, place=record.place)
                if column.index < len(cells) and cells[column.index]:
                    record.cells.setdefault(column.role, []).append(cells[column.index])
                    if column.role == "variable":
                        record.variables.append((variable_in(column.heading), cells[column.index]))
                    if (number, column.index) in self.grid.merged:
                        record.merged.add(column.role)
            if record.cells:
                yield record


def grouped(records: Iterator[Record], *, interleaved: bool, exact: bool = False) -> dict[str, list[Record]]:
    """Rows by the name in their `case` cell, where an empty cell continues the one above.

    People type a name in several ways, but a system's ids are `exact`: their letter case tells them apart.
    """
    groups: dict[str, list[Record]] = {}
    spellings: dict[str, str] = {}
    name = ""
    for record in records:
        typed = _TYPED_SPACE.sub(" ", record.text("case"))
        key = typed if exact else name_key(typed)
        previous, name = name, spellings.setdefault(key, typed) if typed else name
        if not name:
            raise FormatError(
                _("The first row needs the name of its case or conversation."), place=record.place
            )
        if name != previous and name in groups and not interleaved:
            cause = _("“%(name)s” already began in %(place)s. Keep its rows together, or rename this one.")
            raise FormatError(
                cause % {"name": short(name), "place": groups[name][0].place}, place=record.place
            )
        groups.setdefault(name, []).append(record)
    return groups


def id_cell(id: str) -> str:
    """An id with what a cell would not keep spelled out, as in `a\\u0009b`."""
    return _NOT_KEPT.sub(lambda match: f"\\u{ord(match[0]):04x}", id)


def id_in(cell: str) -> str:
    return re.sub(r"\\u([0-9a-f]{4})", lambda match: chr(int(match[1], 16)), cell)


def name_key(name: str) -> str:
    """What the spellings of one case's name have in common."""
    return unicodedata.normalize("NFKC", " ".join(name.split())).casefold().rstrip(".")


def in_order(records: list[Record]) -> list[Record]:
    """Sorted by the `turn` column, if all have a number there."""
    numbers = [re.fullmatch(r"(\d{1,9})([.,]0*)?", record.text("turn")) for record in records]
    keys = [int(number[1]) for number in numbers if number]
    if len(keys) < len(records):
        if keys != sorted(keys):
            unnumbered = records[numbers.index(None)]
            cause = _("The rows are out of order, and this one has no turn number to sort it by.")
            raise FormatError(cause, place=unnumbered.place)
        return records
    return [record for _key, record in sorted(zip(keys, records, strict=True), key=lambda pair: pair[0])]


def _header_index(rows: list[Row], options: Options) -> int:
    known = [known_headings(cells, options) for _number, cells in rows]
    filled = [sum(map(bool, cells)) for _number, cells in rows]
    # A lone known word, such as the title "Questions", is a header only in a table of one column.
    wide = [count > 1 or max(filled) == 1 for count in filled]
    best = max(range(len(rows)), key=lambda index: (wide[index], known[index]))
    if not known[best] and any(known):
        best = known.index(max(known))
    if max(filled) == 1 and known[best + 1 : best + 2] == [1]:
        return best + 1  # "Questions" above "Question".
    # "Customer" heads a column of questions, but in a log under unknown headings it is a value.
    speaks = known[best] == 1 and any(plain(cell) in SPEAKERS for cell in rows[best][1])
    return best - 1 if best and speaks and filled[best - 1] >= filled[best] > 1 else best


def _columns(header: list[str], rows: list[Row]) -> list[Column]:
    samples: dict[int, str] = {}
    for _number, cells in reversed(rows):
        samples.update((index, cell) for index, cell in enumerate(cells) if cell)
    indexes = sorted({*samples, *(index for index, cell in enumerate(header) if cell)})
    if len(indexes) > _MAX_COLUMNS:
        raise FormatError(_("A table can have at most %(limit)s columns.") % {"limit": _MAX_COLUMNS})
    columns, seen = [], Counter[str]()
    for index in indexes:
        heading = short("".join(header[index : index + 1]), 100) or f"#{index + 1}"
        seen[heading] += 1
        unique = heading if seen[heading] == 1 else f"{heading} ({seen[heading]})"
        columns.append(Column(index, unique, "", samples.get(index, "")))
    return columns


def _assign_roles(columns: list[Column], options: Options) -> None:
    chosen = {plain(heading): role for heading, role in options.columns.items()}
    guesses = {
        column.index: guess(column.heading) for column in columns if plain(column.heading) not in chosen
    }
    surest: dict[str, int] = {}
    for column in columns:
        role, rank = guesses.get(column.index) or (chosen[plain(column.heading)], -1)
        column.role = role
        surest[role] = min(rank, surest.get(role, rank))
    for column in columns:
        role, rank = guesses.get(column.index, ("", 0))
        if role and not ROLES[role].several and rank > surest[role]:
            column.role = ""
