"""Reading logs of any length, a conversation at a time. An entry that cannot be read is named and skipped."""

import csv
import gzip
import io
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from typing import IO, Any, NamedTuple, TextIO

from cases.formats import records, tree
from cases.formats.chats.openai_messages import CONVERSATION_IDS
from cases.formats.detect import JSON_START, TABLES, FileReader
from cases.formats.errors import FormatError, UnknownFormat, at_line
from cases.formats.fields import first_text
from cases.formats.found import Found, ImportNote, Options, Upload, reading
from cases.formats.json_stream import json_texts
from cases.formats.sheets import reader as sheet_reader
from cases.formats.sheets.grid import Row
from cases.formats.sheets.long_log import LongLog
from cases.formats.spool import Spool
from cases.formats.text import MAX_BYTES, damaged, encoding_of, is_assumed
from cases.formats.traces import langfuse
from cases.formats.traces.assembly import Assembly
from cases.formats.traces.payloads import unpacked
from cases.i18n import gettext as _
from cases.messages import short
from cases.transcript import Transcript

_GZIP = b"\x1f\x8b"
_HEAD = 4 * 1024 * 1024  # Bytes that tell the encoding. A table that is longer is read in parts.
_NAMED = 20  # Notes that are kept; the rest are only counted.


@dataclass(frozen=True)
class LogFile:
    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    asked_for: bool = True  # False for what came along in a folder.


class Entry(NamedTuple):
    transcript: Transcript
    file: str = ""  # Empty for one that was posted by itself.
    local_id: bool = False  # Its id only tells it from the others in its file.


class LogReader:
    """Reads the files of one log. A tracing tool's conversation may be spread over several of them."""

    def __init__(self, options: Options, language: str = "none") -> None:
        self.unreadable = 0
        self.faults: list[ImportNote] = []  # Of the first unreadable entries.
        self.notes: dict[str, ImportNote] = {}  # What was left out of readable ones, each cause once.
        self.encodings: dict[str, str] = {}  # By file, where it is an assumption.
        self._options, self._language = replace(options, as_transcripts=True), language
        self._assembly = Assembly()
        self._silence: FormatError | None = None

    def read(self, files: Iterable[LogFile]) -> Iterator[Entry]:
        count = 0
        for count, entry in enumerate(self._entries(files), 1):  # noqa: B007
            yield entry
        if not count:
            first = next(iter([*self.faults, *self.notes.values()]), None)
            cause = _("There is nothing to import.")
            raise self._silence or FormatError(f"{cause} {first}" if first else cause)

    def _entries(self, files: Iterable[LogFile]) -> Iterator[Entry]:
        for file in files:
            try:
                with reading(file=file.name), _opened(file) as stream:
                    yield from self._file(file, stream)
            except UnknownFormat:
                if file.asked_for:
                    raise
                self._keep([ImportNote(_("This file is in no known format and is not used."), file.name)])
        for conversation in self._assembly.conversations():
            with self._skipping("", short(conversation.id)):
                yield Entry(conversation.transcript(), "traces")

    def _file(self, file: LogFile, stream: IO[bytes]) -> Iterator[Entry]:
        head = stream.read(_HEAD)
        stream.seek(0)
        encoding = encoding_of(head, self._options.encoding)
        start, name = head[:4096].decode(encoding, "replace").lstrip("\ufeff"), file.name.removesuffix(".gz")
        if is_assumed(encoding) and b"\0" not in head:
            self.encodings[file.name] = encoding
        text = io.TextIOWrapper(stream, "utf-8-sig" if encoding == "utf-8" else encoding, "surrogateescape")
        if JSON_START.match(start) or name.lower().endswith((".jsonl", ".ndjson")):
            yield from self._records(file.name, self._json_records(file.name, text))
        elif langfuse.fits(
            dict.fromkeys(cell.strip('"') for cell in start.partition("\n")[0].strip().split(","))
        ):
            yield from self._records(file.name, _csv_records(text))
        elif len(head) == _HEAD and name.lower().endswith(TABLES):
            yield from self._rows(file.name, LongLog(text, self._options))
        else:
            reader = FileReader(self._options, language=lambda: self._language)
            for found in reader.read([Upload(name, stream.read(MAX_BYTES + 1))]):
                yield from self._taken(found)

    def _json_records(self, name: str, file: TextIO) -> Iterator[records.Placed]:
        messages, id = Spool[records.Placed](), ""
        for line, text in json_texts(file):
            with self._skipping(name, place := at_line(line)):
                if not text.isascii() and text != text.encode(errors="replace").decode():
                    raise damaged()
                value = tree.load_json(text.rstrip(), line)
                if isinstance(value, dict) and "messages" in value:
                    yield place, value
                elif records.is_message(value):  # A flat log, whose conversations may be interleaved.
                    id = first_text(value, *CONVERSATION_IDS) or id
                    messages.add(id, (place, value))
                else:
                    for within, record in records.entries([(place, value)]):
                        yield within or place, record
        for id, placed in messages.drain():
            yield placed[0][0], records.conversation_of([message for _place, message in placed]) | {"id": id}

    def _records(self, name: str, entries: Iterator[records.Placed]) -> Iterator[Entry]:
        found, before = Found(name), (self.unreadable, list(self.faults))
        count = 0
        for count, (place, record) in enumerate(entries, 1):  # noqa: B007
            with self._skipping(name, place):
                records.read_entry(record, found, place, self._assembly)
            if found.case_file or found.cases or (found.scenarios and not found.transcripts):
                raise FormatError(_("This file holds cases or scenarios, not transcripts."))
            yield from self._taken(found)
        if count and not found.format:
            self.unreadable, self.faults = before
            raise records.unknown_format()
        if not self.notes and (silence := records.no_messages(found)):
            self._silence = FormatError(silence.cause, name)

    def _rows(self, name: str, log: LongLog) -> Iterator[Entry]:
        def read(conversations: list[list[Row]]) -> Found:
            sheet_reader.read(log.table(conversations), found := Found(name), self._options)
            if found.cases or found.scenarios or found.terms:
                raise UnknownFormat(_("This file holds cases or scenarios, not transcripts."))
            return found

        for part in log.parts():
            try:
                yield from self._taken(read(part))
            except UnknownFormat:
                raise
            except FormatError:
                for rows in part:
                    with self._skipping(name, ""):
                        yield from self._taken(read([rows]))

    def _taken(self, found: Found) -> Iterator[Entry]:
        self._keep(found.notes)
        transcripts, found.transcripts, found.notes, found.scenarios = found.transcripts, [], [], []
        return (Entry(transcript, found.name, found.made_up_ids) for transcript in transcripts)

    def _keep(self, notes: list[ImportNote]) -> None:
        for note in notes:
            if len(self.notes) < _NAMED:
                self.notes.setdefault(note.text, note)

    @contextmanager
    def _skipping(self, file: str, place: str) -> Iterator[None]:
        try:
            with reading(place, file):
                yield
        except FormatError as error:
            self.unreadable += 1
            if len(self.faults) < _NAMED:
                self.faults.append(ImportNote(error.cause, error.file, error.place))


@contextmanager
def _opened(file: LogFile) -> Iterator[IO[bytes]]:
    try:
        with file.open() as stream:
            packed = stream.read(2) == _GZIP
            stream.seek(0)
            yield gzip.GzipFile(fileobj=stream, mode="rb") if packed else stream  # type: ignore[misc]
    except (OSError, EOFError, zlib.error, UnicodeDecodeError, csv.Error) as error:
        why = getattr(error, "strerror", None) or error
        raise FormatError(_("The file cannot be read: %(why)s.") % {"why": why}) from None


def _csv_records(file: TextIO) -> Iterator[tuple[str, dict[str, Any]]]:
    """Langfuse's table, in which a cell may be written as JSON."""
    rows = csv.DictReader(file, restval="")
    for row in rows:
        cells = {key: None if cell == "\\N" else cell for key, cell in row.items() if key}
        plain = {key: unpacked(cell) for key, cell in cells.items() if cell and cell.startswith('"')}
        yield at_line(rows.line_num), cells | plain
