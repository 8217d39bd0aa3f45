"""`convlab backup` and `restore`, as real processes."""

import gzip
import io
import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import psycopg
import pytest

from convlab.backup import file
from convlab.commands import UsageError
from convlab.home import key_in
from tests.support import programs, used
from tests.support.services import Installation, migrated_sqlite

OWN_APPS = ("accounts.", "cases.", "runs.", "review.")


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    """A used installation on SQLite, with its `backup` and its `key` file."""
    site = Installation(tmp_path_factory.mktemp("old"))
    (site.home / "convlab.sqlite3").write_bytes(migrated_sqlite())
    used.call(site, used.use_everything)
    site.backup, site.key = site.home / "old.backup", site.home / "secret-key"
    succeeds(site.run("backup", site.backup))
    return site


def succeeds(done):
    assert done.returncode == 0, done.stderr
    return done.stdout


def refusal(done):
    assert done.returncode == 2 and "Traceback" not in done.stderr, done.stderr
    return done.stderr


def rewritten(backup, folder, change):
    path = folder / "changed.backup"
    before = gzip.decompress(backup.read_bytes())
    after = change(before)
    assert after != before
    path.write_bytes(gzip.compress(after, 1))
    return path


def sqlite_tables(site):
    with closing(sqlite3.connect(site.home / "convlab.sqlite3")) as database:
        return [name for (name,) in database.execute("SELECT name FROM sqlite_master")]


def test_a_team_moves_to_postgresql_and_back_and_loses_nothing(old, installation, postgres, tmp_path):
    before = used.call(old, used.contents)
    empty = [
        name for name, columns in before.items() if name.startswith(OWN_APPS) and not any(columns.values())
    ]
    assert not empty, "Fill these tables in tests/support/used.py."
    there = installation(DATABASE_URL=postgres.new_database(), CONVLAB_SECRET_KEY="another key")
    back = installation(fresh=True)

    succeeds(there.run("restore", old.backup, "--old-key-file", old.key))
    assert used.call(there, used.contents) == before
    succeeds(there.run("backup", tmp_path / "there.backup"))
    succeeds(back.run("restore", tmp_path / "there.backup", CONVLAB_OLD_SECRET_KEY="another key"))
    assert used.call(back, used.contents) == before

    after_the_deleted_one = int(before["review.Note"]["id"][-1]) + 2
    assert [used.call(site, used.next_note_id) for site in (there, back)] == [after_the_deleted_one] * 2


def test_the_file_is_private_and_holds_no_secret_in_clear(old):
    text = gzip.decompress(old.backup.read_bytes()).decode()
    assert "sealed_secrets" in text
    assert [
        secret for secret in (used.KEY, used.PASSWORD, old.key.read_text(), "session_key") if secret in text
    ] == []
    assert old.backup.stat().st_mode & 0o077 == 0


def test_without_the_old_key_a_restore_stops_unless_told_to_leave_the_keys_out(old, installation):
    site = installation(fresh=True)
    assert "--old-key-file" in refusal(site.run("restore", old.backup))
    assert sqlite_tables(site) == []

    assert "Stored keys left out" in succeeds(site.run("restore", old.backup, "--without-keys"))
    assert site.call(programs.key_of, "Judge") == ""


def test_a_database_that_was_only_started_counts_as_empty_but_a_used_one_does_not(old, installation):
    site = installation()
    shutil.copy(old.key, site.home)
    site.env["CONVLAB_SECRET_KEY"] = "a new key; the old one is found in the home"
    server = site.start("serve", "--port", 0, ready="/sign-in/")
    server.terminate()
    server.wait()

    command = [sys.executable, "-m", "convlab"]
    piped = subprocess.run([*command, "backup", "-"], env=old.env, capture_output=True, check=True).stdout
    subprocess.run([*command, "restore", "-"], env=site.env, input=piped, check=True)

    assert "not empty" in refusal(site.run("restore", old.backup))


def test_a_row_that_postgresql_refuses_leaves_the_database_as_it_was(old, installation, postgres, tmp_path):
    backup = rewritten(old.backup, tmp_path, lambda text: text.replace(b'"Kept"', rb'"Ke\u0000pt"'))
    site = installation(DATABASE_URL=postgres.new_database())

    assert "review_note" in refusal(site.run("restore", backup, "--old-key-file", old.key))

    with psycopg.connect(site.env["DATABASE_URL"]) as database:
        assert database.execute("SELECT * FROM pg_tables WHERE schemaname = 'public'").fetchall() == []


def test_json_that_only_sqlite_takes_is_restored_to_postgresql(old, installation, postgres, tmp_path):
    odd = rb"\"turns\": [{\"tool_results\": {\"f\": \"a\\u0000\\ud800\"}, "
    backup = rewritten(old.backup, tmp_path, lambda text: text.replace(rb"\"turns\": [{", odd, 1))
    site = installation(DATABASE_URL=postgres.new_database())

    succeeds(site.run("restore", backup, "--old-key-file", old.key))

    with psycopg.connect(site.env["DATABASE_URL"]) as database:
        assert "a\ufffd\ufffd" in str(database.execute("SELECT * FROM cases_case").fetchall())


def test_a_backup_of_older_tables_is_restored_as_it_was_and_then_migrated(installation, tmp_path):
    earlier, site = installation(), installation(fresh=True)
    earlier.call(programs.add_suite, "Old")
    # Later migrations add the review app's tables, and drop the column `name` from the content types.
    succeeds(earlier.run("migrate", "review", "zero"))
    succeeds(earlier.run("migrate", "contenttypes", "0001"))
    succeeds(earlier.run("backup", tmp_path / "earlier.backup"))
    assert "review_note" not in sqlite_tables(earlier)

    succeeds(site.run("restore", tmp_path / "earlier.backup"))

    assert "review_note" in sqlite_tables(site)
    assert site.call(programs.suite_names) == ["Old"]


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_backup_shows_one_moment_and_holds_up_no_writer(database, installation, postgres):
    site = installation(DATABASE_URL=postgres.migrated_database() if database == "postgresql" else "")
    assert site.call(programs.back_up_beside_a_writer) == [1, 0]


def test_a_backup_with_a_migration_of_a_newer_release_is_refused(old, installation, tmp_path):
    newer = b'"migrations":[["runs","9999_later"],'
    backup = rewritten(old.backup, tmp_path, lambda text: text.replace(b'"migrations":[', newer, 1))
    assert "newer release" in refusal(installation().run("restore", backup))


def flipped(data):
    return data[:5000] + bytes([data[5000] ^ 1]) + data[5001:]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: b"", "not a file as"),
        (lambda data: b"convlab: 1\n", "not a file as"),
        (lambda data: data[: len(data) // 2], "damaged"),
        (lambda data: data[:-1], "damaged"),
        (flipped, "damaged"),
        (lambda data: gzip.compress(gzip.decompress(data)[:-13], 1), "end is missing"),
        (lambda data: gzip.compress(json.dumps({"convlab_backup": 2, "release": "9"}).encode()), "newer"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_before_anything_is_stored(old, spoil, message):
    with pytest.raises(UsageError, match=message):
        file.verify(io.BytesIO(spoil(old.backup.read_bytes())))


def test_a_backup_replaces_only_a_backup_and_only_with_a_whole_one(old, installation):
    assert "is not a backup" in refusal(old.run("backup", old.key))
    earlier = old.backup.read_bytes()
    assert "nothing to back up" in refusal(installation(fresh=True).run("backup", old.backup))
    assert old.backup.read_bytes() == earlier
    assert list(old.home.glob("*.part")) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_key_file_is_read_as_windows_saves_it(encoding):
    assert key_in("the-key\r\n".encode(encoding)) == "the-key"
