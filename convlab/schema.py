"""Which migrations a database has, and applying the rest."""

import time
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager

from django.core.management import call_command
from django.db import connection, connections
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock

from convlab.home import home

Migrations = Collection[tuple[str, str]]  # Each an app and a name.

_LOCK = 0x636F6E766C6162  # "convlab"


def applied() -> Migrations:
    return sorted(MigrationRecorder(connection).applied_migrations())


def unknown(migrations: Migrations) -> str:
    """The name of one that this release does not have, if there is any."""
    loader = MigrationLoader(None)
    known = {
        *loader.disk_migrations,
        *(replaced for new in loader.replacements.values() for replaced in new.replaces),
    }
    return ".".join(min(set(migrations) - known, default=()))


def is_behind(migrations: Migrations) -> bool:
    return not set(MigrationLoader(None).graph.nodes) <= set(migrations)


def migrate() -> None:
    with alone():
        call_command("migrate", verbosity=0, skip_checks=True)


@contextmanager
def alone() -> Iterator[None]:
    """Web app and workers start together, so they take turns at changing tables."""
    if connection.vendor != "postgresql":
        with FileLock(home() / "migrate.lock"):
            yield
        return
    # A transaction's lock on a second connection, since PgBouncer does not keep a session's for us.
    with closing(connections.create_connection(connection.alias)) as other, other.cursor() as cursor:
        while True:
            cursor.execute("BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0")
            cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [_LOCK])
            if cursor.fetchone()[0]:
                break
            cursor.execute("ROLLBACK")  # Whoever waits must leave the pool to the one who migrates.
            time.sleep(0.2)
        yield
