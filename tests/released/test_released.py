"""What each release so far has stored or offered still works."""

import gzip
import json
import sqlite3
from contextlib import closing

import pytest
import yaml

from cases.formats import casefile
from tests.released.make import FOLDER, PLAYABLE, SECRET_KEY
from tests.released.surface import surface
from tests.support import used
from tests.support.company import CLIENT_SECRET
from tests.support.gate import run_gate

MAIN_PAGES = {"overview", "cases", "runs", "review", "candidate", "targets"}


def each(name, pattern):
    return pytest.mark.parametrize(name, sorted(FOLDER.glob(pattern)), ids=lambda path: path.name)


def rows_of(path):
    """The ids in each table."""
    with closing(sqlite3.connect(path)) as database:
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {(name, *row) for (name,) in tables for row in database.execute(f"SELECT rowid FROM {name}")}


@each("backup", "*.backup")
def test_a_backup_of_a_release_is_restored_and_opened(backup, installation):
    site = installation(fresh=True)

    done = site.run("restore", backup, CONVLAB_OLD_SECRET_KEY=SECRET_KEY)

    assert done.returncode == 0, done.stderr
    assert set(used.call(site, used.open_everything)) >= MAIN_PAGES


@each("packed", "*.sqlite3.gz")
def test_a_database_of_a_release_is_migrated_with_every_row_and_opened(packed, installation):
    site = installation(fresh=True, CONVLAB_SECRET_KEY=SECRET_KEY)
    database = site.home / "convlab.sqlite3"
    database.write_bytes(gzip.decompress(packed.read_bytes()))
    before = rows_of(database)

    done = site.run("link", "admin")

    assert done.returncode == 0, done.stderr
    assert {table for table, _ in before - rows_of(database)} <= {"sqlite_sequence"}
    assert set(used.call(site, used.open_everything)) >= MAIN_PAGES


@each("path", "*.surface")
def test_every_option_route_key_and_reason_of_a_release_is_still_there(path):
    assert set(path.read_text(encoding="utf-8").splitlines()) - set(surface()) == set()


@pytest.mark.parametrize("path", [FOLDER / "format-1.yaml", *sorted(FOLDER.glob("*.cases.yaml"))])
def test_a_case_file_is_read_whole(path):
    written = path.read_bytes()
    assert casefile.read(written, path.name).dump() == yaml.safe_load(written)


@each("target", "*.target.yaml")
def test_a_target_file_of_a_release_reaches_its_assistant(target, company, capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("BOT_URL", company.url)
    monkeypatch.setenv("BOT_SECRET", CLIENT_SECRET)
    cases = FOLDER / target.name.replace("target", "cases")

    gated = run_gate(capsys, tmp_path, cases, *PLAYABLE, "--target-file", target)

    assert (gated.code, len(company.sessions), company.still_open) == (0, 3, [])


@each("report", "*.report.json")
def test_a_report_of_a_release_is_replayed_and_serves_as_a_baseline(report, capsys, tmp_path):
    cases = FOLDER / report.name.replace("report.json", "cases.yaml")

    gated = run_gate(capsys, tmp_path, cases, *PLAYABLE, "--replay", report, "--baseline", report)

    assert gated.code == 0
    assert gated.verdicts == {
        case["id"]: case["verdict"] for case in json.loads(report.read_bytes())["cases"]
    }
