"""A real PgBouncer in transaction mode, which hands each transaction to another connection."""

import os
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
import pytest

from tests.needs import program
from tests.support import programs
from tests.support.chat import said
from tests.support.services import free_port, listening, wait_for

POOL = 4
SETTINGS = """
[databases]
* = host=127.0.0.1 port={postgres} user=convlab
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = {pool}
server_round_robin = 1
"""


@pytest.fixture
def pooled(postgres):
    """Turns the address of a database into its address through PgBouncer."""
    port, command = free_port(), program("pgbouncer", folders=["/usr/sbin"])
    with tempfile.NamedTemporaryFile("w", suffix=".ini") as file:
        Path(file.name).write_text(SETTINGS.format(postgres=postgres.port, port=port, pool=POOL))
        Path(file.name).chmod(0o644)
        process = subprocess.Popen([command, "-q", file.name], user="nobody" if os.geteuid() == 0 else None)
        wait_for(lambda: listening(port))
        yield lambda url: url.replace(f":{postgres.port}/", f":{port}/")
        process.kill()
        process.wait()


def test_everything_works_through_pgbouncer_and_leaves_nothing_in_its_sessions(
    installation, postgres, pooled, chat_server
):
    site = installation(DATABASE_URL=pooled(postgres.new_database()))
    with ThreadPoolExecutor() as pool:  # Both find an empty database, and neither has Redis.
        list(pool.map(site.start, ["worker", "worker"]))
    site.call(programs.start_echo_gate, chat_server(lambda body: " ".join(said(body))).url, 6, 2, 4)
    assert site.call(programs.outcome_of_the_run)[:3] == ["pass", 6, 12]
    site.call(programs.start_import, 5)
    assert site.call(programs.outcome_of_the_job, "imports.import_files")["cases"] == [6, 5]
    assert "c5t1" in site.run("export", "--suite", "Pump support").stdout
    assert site.run("backup", "all.backup").returncode == 0
    site.close()
    assert "Traceback" not in site.logs()
    with psycopg.connect(site.env["DATABASE_URL"], autocommit=True, prepare_threshold=None) as client:
        left = """SELECT current_setting('idle_in_transaction_session_timeout'), count(*) FROM pg_locks
            JOIN pg_database ON oid = database WHERE locktype = 'advisory' AND datname = current_database()"""
        assert {client.execute(left).fetchone() for _ in range(POOL)} == {("0", 0)}

    copy = installation(DATABASE_URL=pooled(postgres.new_database()))
    assert copy.run("restore", site.home / "all.backup").returncode == 0
    assert len(copy.call(programs.suite_names)) == 2
