"""Writing a backup, while people and workers go on."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import IO

from django.db import connection, transaction
from django.utils import timezone

from convlab.backup import file
from convlab.backup.tables import BackupTable, tables_at
from convlab.commands import UsageError
from convlab.startup import known_migrations

# A session's key would sign in whoever reads the file, and an upload must not outlast its import.
_LEFT_OUT = ("django_session", "jobs_jobtext")


def save(output: IO[bytes]) -> int:
    """Returns the number of rows. It does not migrate, so it can come before an upgrade."""
    with _one_moment():
        migrations = known_migrations()
        if not migrations:
            raise UsageError("There is nothing to back up here. Check CONVLAB_HOME and DATABASE_URL.")
        heading = file.Heading(
            release=version("convlab-app"), created_at=timezone.now(), migrations=list(migrations)
        )
        tables = (table for name, table in tables_at(migrations).items() if name not in _LEFT_OUT)
        return file.write(output, heading, ((_head(table), table.rows()) for table in tables))


def _head(table: BackupTable) -> file.Head:
    return file.Head(
        table=table.name, columns=table.columns, rows=table.stored.count(), last_id=table.last_id()
    )


@contextmanager
def _one_moment() -> Iterator[None]:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                # Within one transaction they are safe behind PgBouncer, and a table may not fit in memory.
                connection.settings_dict["DISABLE_SERVER_SIDE_CURSORS"] = False
                try:
                    yield
                finally:
                    connection.settings_dict["DISABLE_SERVER_SIDE_CURSORS"] = True
            return
        cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock.
        try:
            yield
        finally:
            connection.rollback()
