"""The file: JSON lines in gzip. A heading, then each table's head followed by its rows, then an end mark."""

import gzip
import json
import zlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import takewhile
from typing import IO, Any

from pydantic import BaseModel, ValidationError

from convlab.commands import UsageError

FORMAT = 1

_START = b'{"convlab_backup":'
_END_OF_TABLE = b"\n"
_END = b'{"end":true}\n'
_BROKEN_GZIP = (gzip.BadGzipFile, EOFError, zlib.error)

Row = list[Any]


class Heading(BaseModel):
    convlab_backup: int = FORMAT
    release: str
    created_at: datetime
    migrations: list[tuple[str, str]]


class Head(BaseModel):
    table: str
    columns: list[str]
    rows: int
    last_id: int | None  # The highest ever given out, so that a deleted row's id does not come back.


Tables = Iterable[tuple[Head, Iterable[Row]]]


def write(output: IO[bytes], heading: Heading, tables: Tables) -> int:
    """Returns the number of rows."""
    count = 0
    with gzip.GzipFile("", "wb", 3, output) as lines:
        lines.write(heading.model_dump_json().encode() + b"\n")
        for head, rows in tables:
            lines.write(head.model_dump_json().encode() + b"\n")
            lines.writelines(json.dumps(row, separators=(",", ":")).encode() + b"\n" for row in rows)
            lines.write(_END_OF_TABLE)
            count += head.rows
        lines.write(_END)
    return count


def is_backup(file: IO[bytes]) -> bool:
    try:
        with _opened(file) as lines:
            return lines.read(len(_START)) == _START
    except _BROKEN_GZIP:
        return False


def verify(file: IO[bytes]) -> Heading:
    """Read to the end, where gzip has its checksum, so that damage shows before anything is stored."""
    if not is_backup(file):
        raise UsageError("This is not a file as `convlab backup` writes it, or its beginning is damaged.")
    try:
        with _opened(file) as lines:
            first, last = lines.readline(), b""
            while block := lines.read(2**20):
                last = (last + block)[-len(_END) :]
        data = json.loads(first)
        if isinstance(data["convlab_backup"], int) and data["convlab_backup"] > FORMAT:
            raise too_new(data.get("release", "?"))
        if last != _END:
            raise damaged("its end is missing")
        return Heading.model_validate(data)
    except (*_BROKEN_GZIP, ValueError) as error:
        raise damaged("it is cut short or was changed") from error


def read(file: IO[bytes]) -> Iterator[tuple[Head, Iterator[Row]]]:
    """Take each table's rows before asking for the next table."""
    with _opened(file) as lines:
        lines.readline()
        for line in takewhile(_END.__ne__, lines):
            try:
                head = Head.model_validate_json(line)
            except ValidationError as error:
                raise damaged("a table has no name") from error
            yield head, map(json.loads, takewhile(_END_OF_TABLE.__ne__, lines))


def damaged(why: str) -> UsageError:
    return UsageError(f"The backup is damaged: {why}. Nothing was restored.")


def too_new(release: str) -> UsageError:
    return UsageError(f"A newer release of convlab ({release}) wrote this backup. Restore it with that one.")


def _opened(file: IO[bytes]) -> gzip.GzipFile:
    file.seek(0)
    return gzip.GzipFile(mode="rb", fileobj=file)
