"""SQLite reports a database at its limit of pages as it does a full disk, and so does /dev/full."""

import psycopg
import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse

from cases.models import Suite
from convlab.accounts import tokens
from convlab.cli import main
from convlab.full_disk import is_disk_full
from tests.support import making

LONG = "Which seal? " * 100_000


@pytest.fixture
def fill_the_disk(transactional_db):
    if connection.vendor != "sqlite":
        yield lambda: connection.execute_wrappers.append(refuse_inserts)
        connection.execute_wrappers.clear()
        return

    def fill():
        connection.cursor().execute("VACUUM")
        connection.cursor().execute("PRAGMA max_page_count = 1")

    yield fill
    connection.close()


def refuse_inserts(execute, sql, *rest):
    if sql.startswith("INSERT"):
        raise psycopg.errors.DiskFull
    return execute(sql, *rest)


def test_a_page_and_the_api_name_a_full_disk(client, sign_in, fill_the_disk):
    suite, person = making.suite(), sign_in("author", "reviewer")
    bearer = {"Authorization": f"Bearer {tokens.create(person, 'CI', 'reviewer')}"}
    client.raise_request_exception = False
    fill_the_disk()

    page = client.post(reverse("import"), {"confirm": "1", "pasted": LONG})
    messages = [{"role": "user", "content": LONG[:90_000]}, {"role": "assistant", "content": "S-110"}]
    answer = Client(raise_request_exception=False, headers=bearer).post(
        reverse("api:post_transcript"), {"suite": suite.name, "messages": messages}, "application/json"
    )

    assert (page.status_code, "<h1>No room left" in page.text) == (507, True)
    assert (answer.status_code, "The disk is full" in answer.json()["detail"]) == (507, True)


def test_a_command_names_a_full_disk(fill_the_disk, tmp_path, capsys):
    (sheet := tmp_path / "cases.csv").write_text(
        "Question,mentions\n" + "".join(f"Seal {row}?,x\n" for row in range(500))
    )
    fill_the_disk()
    assert main(["import", str(sheet), "--suite", "New"]) == 2
    assert "The disk is full" in capsys.readouterr().err
    assert not Suite.objects.exists()


def test_a_file_that_finds_no_room_is_told_from_other_faults():
    for path, full in (("/dev/full", True), ("/", False)):
        with pytest.raises(OSError) as caught, open(path, "wb", buffering=0) as file:  # noqa: PTH123
            file.write(b"x")
        assert is_disk_full(caught.value) == full
