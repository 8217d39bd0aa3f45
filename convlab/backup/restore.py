"""Reading a backup into an empty database, all or nothing."""

from collections.abc import Iterable
from typing import IO

from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder

from convlab import schema
from convlab.backup import file
from convlab.backup.keys import Resealer
from convlab.backup.tables import BackupTable, tables_at
from convlab.commands import UsageError
from convlab.startup import known_migrations

_USERS = "accounts_user"
# What merely starting convlab writes.
_OF_A_START = {
    "accounts_signinlink",
    "auth_permission",
    "django_content_type",
    "runs_installation",
    "runs_workerseen",
}


def restore(backup: IO[bytes], heading: file.Heading, resealer: Resealer) -> int:
    """Returns the number of rows. The tables are left as the backup's release had them."""
    if schema.unknown(heading.migrations):
        raise file.too_new(heading.release)
    # SQLite changes tables within a transaction only if its foreign keys were switched off before.
    with schema.alone(), connection.constraint_checks_disabled(), transaction.atomic():
        _drop_unused_tables()
        _create_tables(heading.migrations)
        tables = tables_at(heading.migrations)
        for table in tables:  # A migration may have put rows there, which the backup has too.
            _execute("DELETE FROM {}", table)
        count = 0
        for head, rows in file.read(backup):
            _fill(tables.get(head.table), head, resealer.rows(head, rows))
            count += head.rows
        try:
            connection.check_constraints()
        except IntegrityError as error:
            raise file.damaged(f"a row points to one that is missing ({error})") from error
    return count


def _drop_unused_tables() -> None:
    ours = tables_at(known_migrations())
    present = connection.introspection.table_names()
    for name in present:
        if name != MigrationRecorder.Migration._meta.db_table and not (name in ours and _unused(ours[name])):
            raise UsageError(
                f"The database is not empty (see its table {name}), and a restore overwrites nothing. "
                "Point CONVLAB_HOME at a new folder, or DATABASE_URL at a new database."
            )
    for name in present:
        _execute("DROP TABLE {} CASCADE" if connection.vendor == "postgresql" else "DROP TABLE {}", name)


def _unused(table: BackupTable) -> bool:
    if table.name == _USERS:  # The first admin, if nobody has followed the link.
        return not table.stored.exclude(username="admin", last_login=None, password__startswith="!").exists()
    return table.name in _OF_A_START or not table.stored.exists()


def _create_tables(migrations: schema.Migrations) -> None:
    executor = MigrationExecutor(connection)
    nodes = executor.loader.graph.nodes
    executor.migrate([], plan=[(nodes[migration], False) for migration in migrations if migration in nodes])
    if connection.vendor == "postgresql":  # Tables point at each other, and migrations end the deferring.
        with connection.cursor() as cursor:
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")


def _fill(table: BackupTable | None, head: file.Head, rows: Iterable[file.Row]) -> None:
    if table is None or set(head.columns) != set(table.columns):
        raise file.damaged(f"the table {head.table} is not as the backup's release made it")
    try:
        table.insert(head.columns, rows)
    except (DataError, IntegrityError, ValidationError, ValueError) as error:
        raise UsageError(
            f"This database refuses a row of the table {head.table}, so nothing was restored: {error}"
        ) from error
    if table.stored.count() != head.rows:
        raise file.damaged(f"the table {head.table} should have {head.rows} rows")
    if head.last_id:
        table.continue_after(head.last_id)


def _execute(statement: str, table: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement.format(connection.ops.quote_name(table)))
