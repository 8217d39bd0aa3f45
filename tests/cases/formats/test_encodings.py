import pytest

from cases.formats.detect import FileReader
from cases.formats.found import Options, Upload
from cases.formats.text import ENCODINGS, decode
from tests.support.imports import read

POLISH = "Proszę podać część"


def questions_and_encodings(files, **options):
    reader = FileReader(Options(**options))
    founds = reader.read([Upload(name, f"user\n{text}\n".encode(code)) for name, text, code in files])
    return [found.cases[0].turns[0].user for found in founds], reader.encodings


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (POLISH, "Windows-1250"),
        (POLISH, "ISO-8859-2"),
        ("Größe für 300 €?", "Windows-1252"),
        ("Où est la pièce déjà payée ?", "Windows-1252"),
        ("What’s the “Nova”?", "Windows-1252"),
        ("Какое уплотнение нужно моему насосу?", "Windows-1251"),
        ("このポンプにはどのシールが必要ですか", "CP932"),
    ],
)
def test_an_encoding_is_guessed_and_named(text, encoding):
    assert questions_and_encodings([("a.csv", text, encoding)]) == ([text], {"a.csv": encoding})


def test_a_chosen_encoding_replaces_the_guess_and_leaves_unicode_alone():
    files = [("a.csv", "Ağır mı?", "cp1254"), ("b.csv", POLISH, "utf-8"), ("c.csv", "Größe", "utf-16")]
    assert questions_and_encodings(files, encoding="cp1254") == (
        ["Ağır mı?", POLISH, "Größe"],
        {"a.csv": "cp1254"},
    )


def test_each_encoding_on_offer_can_be_read():
    assert {decode(b"Hi", name) for names in ENCODINGS.values() for name in names} == {"Hi"}


@pytest.mark.parametrize(
    ("row", "cells"),
    [
        (' "a, b" , "c"', ["a, b", "c"]),
        (r'"Say \"a, b\"",c:\d', ['Say "a, b"', r"c:\d"]),
        ('"a,""b"" c","\n""d"" e"', ['a,"b" c', '"d" e']),
        (f'{"a" * 150_000},"b" c', ["a" * 150_000, '"b" c']),
    ],
    ids=["spaces", "backslashes", "doubled", "long"],
)
def test_cells_are_read_as_other_programs_quote_them(row, cells):
    [case] = read("a.csv", f"user,title\n{row}\n").cases
    assert [case.turns[0].user, case.title] == cells
