"""Reading files as an import does."""

import io

import openpyxl
import pytest

from cases.formats.detect import FileReader
from cases.formats.errors import FormatError
from cases.formats.found import Options, Upload


def read_all(files, **options):
    uploads = [
        Upload(name, content.encode() if isinstance(content, str) else content)
        for name, content in files.items()
    ]
    return FileReader(Options(**options)).read(uploads)


def read(name, data, **options):
    [found] = read_all({name: data}, **options)
    return found


def refusal(name, data, **options):
    with pytest.raises(FormatError) as caught:
        read(name, data, **options)
    return str(caught.value)


def dumps(values):
    return [value.dump() for value in values]


def workbook(rows, adjust=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    adjust(book.active)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
