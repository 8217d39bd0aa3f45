"""`excuses` and `until` in files, sheets and the database."""

from datetime import date

import pytest

from cases.excuses import Excuse
from cases.formats import casefile
from cases.formats.errors import FormatError
from cases.models import Case
from convlab.cli import main

FILE = """convlab: 1
suite: Refunds
cases:
  - id: a
    {}
    turns: [{{user: Hello, expect: [mentions: refund]}}]
"""
MARK = """known_failure: Later
    until: 2027-01-31
    excuses: [{turn: 1, kind: mentions, nth: 2}, {kind: constraint}, {turn: 2.1.10}, {turn: overall}]"""


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("until: 2027-01-31", "limit a “known_failure”"),
        ("known_failure: no\n    excuses: [{turn: 1}]", "limit a “known_failure”"),
        ("known_failure: Later\n    until: 01/02/2027", "is no day"),
        ("known_failure: Later\n    until: 2027-02-30", "is no day"),
        ("known_failure: Later\n    until: 20270131", "is no day"),
        ("known_failure: Later\n    excuses: []", "would excuse every check"),
        ("known_failure: Later\n    excuses: [{}]", "names a turn, a kind of check, or both"),
        ("known_failure: Later\n    excuses: [{turn: 0}]", "a turn's number"),
        ("known_failure: Later\n    excuses: [{kind: mention}]", "“mentions”"),
        ("known_failure: Later\n    excuses: [the last one]", "is no excuse"),
    ],
)
def test_a_limit_that_cannot_be_meant_is_refused_with_its_line(keys, message):
    with pytest.raises(FormatError, match=r"line \d") as refusal:
        casefile.read(FILE.format(keys).encode(), "cases.yaml")
    assert message in str(refusal.value)


@pytest.mark.parametrize("extension", ["yaml", "csv", "xlsx"])
def test_a_mark_survives_export_and_import(db, tmp_path, capsysbinary, extension):
    source, exported = tmp_path / "cases.yaml", tmp_path / f"out.{extension}"
    source.write_text(FILE.format(MARK))
    assert main(["import", str(source), "--suite", "Refunds", "--freeze"]) == 0
    capsysbinary.readouterr()
    assert main(["export", "--suite", "Refunds", "--format", extension]) == 0
    exported.write_bytes(capsysbinary.readouterr().out)
    assert main(["import", str(exported), "--suite", "Copy"]) == 0
    original, copy = Case.objects.order_by("id")
    assert (original.until, len(original.excuses)) == (date(2027, 1, 31), 4)
    assert copy.mark == original.mark
    assert not original.current.script.keys() & original.mark  # A new day needs no new version.


def test_a_sheet_without_the_columns_keeps_the_limits(db, tmp_path):
    sheet = tmp_path / "cases.csv"
    sheet.write_text("case;user;mentions;known failure;excuses;until\na;Hi;x;Later;1: Mentions;31.1.2027\n")
    main(["import", str(sheet), "--suite", "Refunds"])
    sheet.write_text("case;user;mentions;known failure\na;Hi;x;Much later\n")
    main(["import", str(sheet), "--suite", "Refunds"])
    assert Case.objects.get().mark == {
        "known_failure": "Much later",
        "excuses": (Excuse(turn="1", kind="mentions"),),
        "until": date(2027, 1, 31),
    }
