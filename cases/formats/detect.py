"""Reading whatever a person brings: each file's format is told from its content, and last from its name."""

import fnmatch
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from cases.formats import archive, botium, casefile, deepeval, records, tree
from cases.formats.chats import chat_text
from cases.formats.errors import FormatError, UnknownFormat
from cases.formats.found import Found, Options, Upload, check_count, reading
from cases.formats.promptfoo import config_file, converter, csv_tests
from cases.formats.sheets import delimited, reader, workbook
from cases.formats.sheets.grid import Grid
from cases.formats.sheets.table import Column, SheetTable, known_headings
from cases.formats.text import check_size, decode, encoding_of, is_assumed
from cases.i18n import gettext as _
from cases.messages import short
from cases.script import MAX_ID, Case, Scenario

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # Also what a workbook with a password starts with.
TABLES = (".csv", ".tsv", ".tab")
_YAML_KEY = re.compile(
    r"^[\"']?(convlab|cases|scenarios|tests|prompts|defaultTest|test_cases)[\"']? *:|^- +(vars|assert):", re.M
)
JSON_START = re.compile(r'\s*(\{\s*("|\}|\Z)|\[\s*[\[\]{])')

_Item = TypeVar("_Item", Case, Scenario)


class FileReader:
    """Reads files that belong together. `columns` and `encodings` are filled even if reading fails."""

    def __init__(
        self,
        options: Options,
        fetch: Callable[[str, str], bytes | None] | None = None,
        language: Callable[[], str] = lambda: "none",
    ) -> None:
        """`fetch(file, reference)` may bring a file that another refers to.

        `language()` is the suite's. Only a workbook asks for it, to spell its numbers and dates.
        """
        self.columns: dict[str, Column] = {}
        self.encodings: dict[str, str] = {}  # By file, where it is an assumption.
        self._options, self._fetch, self._language = options, fetch, language
        self._library = botium.Library()
        self._uploads: dict[str, Upload] = {}
        self._referred: set[str] = set()

    def read(self, uploads: Sequence[Upload]) -> list[Found]:
        files = list(_unzipped(uploads))
        self._uploads = {posixpath.normpath(file.name): file for file in files}
        parts = [file for file in files if botium.kind_of(file.name) not in ("", "convo")]
        for part in parts:
            with reading(file=part.name):
                self._library.add(part.name, self._decoded(part.name, part.data))
        # A refusal waits, because a later file may turn out to own that one, as a prompt or as its tests.
        # Workbooks come last, because a case file may set the language that they are read in.
        wholes = [file for file in files if botium.kind_of(file.name) in ("", "convo")]
        results = {
            id(file): self._attempt(file)
            for file in sorted(wholes, key=lambda file: archive.is_zip(file.data))
        }
        founds = [_accepted(file, results[id(file)]) for file in wholes if file.name not in self._referred]
        for part in parts:
            if botium.kind_of(part.name) == "settings":
                founds.append(Found(part.name))
                founds[-1].note(
                    _("Only the matching mode is taken from these settings. Add the assistant as a target.")
                )
            elif part.asked_for and part.name not in self._library.used:
                founds.append(Found(part.name, "Botium"))
                founds[-1].note(_("No convo that is imported uses this file."))
        _check_contents(founds, self._options)
        _settle_ids(founds, lambda found: found.cases)
        _settle_ids(founds, lambda found: found.scenarios)
        return founds

    def _attempt(self, upload: Upload) -> Found | FormatError:
        found = Found(upload.name)
        try:
            with reading(file=upload.name), casefile.without_collection():
                self._read(upload, found)
        except FormatError as error:
            return error
        return found

    def _read(self, upload: Upload, found: Found) -> None:
        check_size(len(upload.data))
        if upload.data.startswith((_OLD_OFFICE, b"%PDF")):
            raise workbook.unreadable_kind()
        if archive.is_zip(upload.data):
            grids, hidden = workbook.read(upload.data, archive.unpack(upload.data), self._language())
            for name in hidden:
                found.note(_("This sheet is hidden and is not used."), name)
            return self._read_grids(grids, found)
        text, name = self._decoded(upload.name, upload.data), upload.name.lower()
        if not text.strip():
            raise UnknownFormat(_("The file is empty."))
        if botium.kind_of(name) or (botium.fits(text) and not name.endswith((*TABLES, ".yaml", ".yml"))):
            return botium.read(text, found, self._library)
        if name.endswith((".yaml", ".yml")):
            return self._read_data([("", tree.load(text, name))], text, found)
        if JSON_START.match(text) or name.endswith((".json", ".jsonl", ".ndjson")):
            return self._read_data(list(records.documents(text)), text, found)
        return self._read_text(text, found)

    def _decoded(self, name: str, data: bytes) -> str:
        encoding = encoding_of(data, self._options.encoding)
        if is_assumed(encoding) and b"\0" not in data:  # A picture in a folder has no encoding to state.
            self.encodings[name] = encoding
        return decode(data, encoding)

    def _read_text(self, text: str, found: Found) -> None:
        named_table = found.name.lower().endswith(TABLES)
        if (
            not named_table
            and _YAML_KEY.search(text)
            and not chat_text.fits(text.lstrip().partition("\n")[0])
        ):
            return self._read_data([("", tree.load_yaml(text))], text, found)
        first = re.split(r"[\t;,]", text.lstrip().partition("\n")[0])
        if not named_table and known_headings(first, self._options) < 2 and chat_text.fits(text):
            return chat_text.read(text, found)
        grid = delimited.read(text, lambda cells: known_headings(cells, self._options))
        return self._read_grids([grid], found)

    def _read_data(self, values: list[records.Placed], text: str, found: Found) -> None:
        data = values[0][1] if len(values) == 1 else [value for _place, value in values]
        if data is None:
            raise UnknownFormat(_("The file is empty."))
        if isinstance(data, dict) and ("convlab" in data or "cases" in data or "suite" in data):
            file = found.case_file = casefile.from_tree(data, tree.Lines(text))
            found.format, found.base = _("Case file"), file.base
            if "language" in file.model_fields_set:
                self._language = lambda: file.language
            found.cases, found.scenarios, found.terms = (
                list(file.cases),
                list(file.scenarios),
                list(file.terms),
            )
        elif len(values) == 1 and config_file.fits(data):
            text_of, expand = partial(self._text_of, found.name), partial(self._expanded, found.name)
            config_file.read(data, tree.Lines(text), found, text_of, expand)
        elif config_file.fits([value for _place, value in values[:1]]):  # One test a line.
            converter.Converter(found).add(values)
        else:
            records.read(values, found)

    def _read_grids(self, grids: list[Grid], found: Found) -> None:
        tables = [SheetTable(grid, self._options) for grid in grids if grid.rows]
        unknown: list[tuple[SheetTable, FormatError]] = []
        for table in tables:
            try:
                reader.read(table, found, self._options)
            except reader.NoKnownColumns as error:
                unknown.append((table, error))
                found.note(_("This sheet has no known headings and is not used."), table.grid.name)
            finally:
                if not csv_tests.fits(table) and not deepeval.fits_sheet(table):
                    self.columns |= {
                        column.heading: column
                        for column in table.columns
                        if column.heading not in self.columns
                    }
        if not tables:
            raise UnknownFormat(_("The file is empty."))
        if len(unknown) == len(tables):
            raise unknown[0][1]

    def _expanded(self, file: str, reference: str) -> list[str]:
        """The files that came along and fit a reference with wildcards; else the reference itself."""
        if "*" not in reference:
            return [reference]
        folder = posixpath.dirname(file)
        path = posixpath.normpath(
            posixpath.join(folder, reference.removeprefix("file://").replace("**/", ""))
        )
        taken = {file, *self._referred}
        names = sorted(name for name, upload in self._uploads.items() if upload.name not in taken)
        fitting = fnmatch.filter(names, path) or fnmatch.filter(
            [name for name in names if "/" not in name], posixpath.basename(path)
        )
        return [posixpath.relpath(name, folder or ".") for name in fitting] or [reference]

    def _text_of(self, file: str, reference: str) -> str | None:
        relative = reference.removeprefix("file://")
        path = posixpath.normpath(posixpath.join(posixpath.dirname(file), relative))
        # A browser sends files without their folders.
        if upload := self._uploads.get(path) or self._uploads.get(posixpath.basename(path)):
            if upload.name != file:
                self._referred.add(upload.name)
            data: bytes | None = upload.data
        else:
            data = self._fetch(file, relative) if self._fetch else None
        with reading(file=path):
            return None if data is None else self._decoded(path, data)


def _unzipped(uploads: Sequence[Upload]) -> Iterator[Upload]:
    room = archive.MAX_UNPACKED
    for upload in uploads:
        with reading(file=upload.name):
            check_size(len(upload.data))
            parts = archive.unpack(upload.data, room) if archive.is_zip(upload.data) else {}
        room -= sum(map(len, parts.values()))
        if not parts or workbook.is_workbook(parts):
            yield upload
            continue
        for name, data in sorted(parts.items()):
            if not re.search(r"(^|/)(\.|__MACOSX/|~\$)", name):
                with reading(file=f"{upload.name}/{name}"):
                    room -= sum(map(len, archive.unpack(data, room).values())) if archive.is_zip(data) else 0
                yield Upload(f"{upload.name}/{name}", data, asked_for=False)


_KNOWN_SUFFIXES = (*TABLES, ".xlsx", ".yaml", ".yml", ".json", ".jsonl", ".convo.txt")


def _accepted(upload: Upload, result: Found | FormatError) -> Found:
    """A folder may hold a licence or a picture; a broken file of a known kind still stops the import."""
    if isinstance(result, Found):
        return result
    if upload.asked_for or (
        upload.name.lower().endswith(_KNOWN_SUFFIXES) and not isinstance(result, UnknownFormat)
    ):
        raise result
    found = Found(upload.name)
    found.note(_("This file is in no known format and is not used."))
    return found


def _check_contents(founds: list[Found], options: Options) -> None:
    count = 0
    for found in founds:
        count += len(found.cases) + len(found.scenarios) + len(found.transcripts)
        with reading(file=found.name):
            check_count(count)
    if not count and not any(found.terms or found.case_file for found in founds):
        notes = [note for found in founds for note in found.notes]
        cause = _("There is nothing to import.")
        raise (
            FormatError(f"{cause} {notes[0]}")
            if notes
            else FormatError(cause, founds[0].name if founds else "")
        )
    for found in founds:
        if options.as_transcripts and found.transcripts:
            found.scenarios = []  # The tasks that tau-bench's conversations bring along.
        if options.as_transcripts and (found.cases or found.scenarios or found.case_file):
            raise FormatError(_("This file holds cases or scenarios, not transcripts."), found.name)


def _settle_ids(founds: list[Found], items_of: Callable[[Found], list[_Item]]) -> None:
    """Ids that we made up are numbered apart. Given ones may come twice only for the very same thing."""
    taken: dict[str, tuple[str, Any]] = {}
    numbers: dict[str, int] = {}
    for found in sorted(founds, key=lambda found: found.made_up_ids):
        items, kept = items_of(found), []
        for item in items:
            id = item.id
            if id in taken and taken[id][1] == item and taken[id][0] != found.name:
                continue
            if id in taken and not found.made_up_ids:
                cause = _("The id “%(id)s” is already used in %(place)s. Give each its own.")
                raise FormatError(cause % {"id": short(id), "place": taken[id][0]}, found.name)
            while id in taken:
                numbers[item.id] = numbers.get(item.id, 1) + 1
                id = f"{item.id[: MAX_ID - 10]}-{numbers[item.id]}"
            taken[id] = found.name, item
            kept.append(item if id == item.id else item.model_copy(update={"id": id}))
        items[:] = kept
