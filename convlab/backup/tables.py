"""Any table's rows as plain values that mean the same to SQLite and PostgreSQL."""

import json
from collections.abc import Callable, Iterable, Iterator
from types import SimpleNamespace
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.migrations.loader import MigrationLoader
from django.db.models.functions import Cast

from cases.values import storable_data
from convlab.backup.file import Row
from convlab.schema import Migrations

# JSON travels as its stored text, which keeps key order and tells JSON's null from SQL's.
_PLAIN = (
    models.CharField,
    models.TextField,
    models.IntegerField,
    models.FloatField,
    models.BooleanField,
    models.JSONField,
)


def tables_at(migrations: Migrations) -> dict[str, "BackupTable"]:
    """The tables as these migrations left them, which need not be as today's models have them."""
    loader = MigrationLoader(None)
    state = loader.project_state([migration for migration in migrations if migration in loader.graph.nodes])
    found = state.apps.get_models(include_auto_created=True)
    tables = (BackupTable(model) for model in found if model._meta.managed and not model._meta.proxy)
    return {table.name: table for table in tables}


class BackupTable:
    def __init__(self, model: Any) -> None:
        self.name: str = model._meta.db_table
        self.stored = model._base_manager.order_by("pk")
        self._fields = {
            field.column: field for field in model._meta.local_concrete_fields if not field.generated
        }
        self._serial = model._meta.auto_field and model._meta.auto_field.column

    @property
    def columns(self) -> list[str]:
        return list(self._fields)

    def rows(self) -> Iterator[Row]:
        fields = self._fields.values()
        selected = [
            Cast(field.attname, models.TextField()) if isinstance(field, models.JSONField) else field.attname
            for field in fields
        ]
        rows = self.stored.values_list(*selected).iterator(500)
        return _converted(rows, [_writer(field) for field in fields])

    def insert(self, columns: list[str], rows: Iterable[Row]) -> None:
        values = _converted(rows, [_reader(self._fields[column]) for column in columns])
        quote = connection.ops.quote_name
        into = f"{quote(self.name)} ({', '.join(map(quote, columns))})"
        with connection.cursor() as cursor, connection.wrap_database_errors:
            if connection.vendor == "sqlite":
                insert = f"INSERT INTO {into} VALUES ({', '.join(['%s'] * len(columns))})"
                cursor.executemany(insert, values)  # type: ignore[arg-type]  # It takes any iterable.
                return
            with cursor.copy(f"COPY {into} FROM STDIN") as copy:
                for row in values:
                    copy.write_row(row)

    def last_id(self) -> int | None:
        if not self._serial:
            return None
        with connection.cursor() as cursor:
            if connection.vendor == "sqlite":
                cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [self.name])
            else:
                query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
                cursor.execute(query, [self.name, self._serial])
            given_out = cursor.fetchone()[0] or 0
        return max(given_out, self.stored.values_list("pk", flat=True).last() or 0) or None

    def continue_after(self, last_id: int) -> None:
        with connection.cursor() as cursor:
            if connection.vendor == "sqlite":
                cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [self.name])
                cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [self.name, last_id])
            else:
                query = "SELECT setval(pg_get_serial_sequence(%s, %s), %s)"
                cursor.execute(query, [self.name, self._serial, last_id])


_Convert = Callable[[Any], Any] | None


def _converted(rows: Iterable[Iterable[Any]], converters: list[_Convert]) -> Iterator[Row]:
    for row in rows:
        pairs = zip(row, converters, strict=True)
        yield [convert(value) if convert and value is not None else value for value, convert in pairs]


def _writer(field: Any) -> _Convert:
    if field.is_relation:
        return _writer(field.target_field)
    if isinstance(field, _PLAIN):
        return None
    return lambda value: field.value_to_string(SimpleNamespace(**{field.attname: value}))


def _reader(field: Any) -> _Convert:
    if isinstance(field, models.JSONField) and connection.vendor == "postgresql":
        return _storable_json
    if not _writer(field):
        return None
    database = connections[DEFAULT_DB_ALIAS]
    return lambda value: field.get_db_prep_save(field.to_python(value), database)


def _storable_json(text: str) -> str:
    """SQLite takes an escaped NUL or lone surrogate, and PostgreSQL does not."""
    return json.dumps(storable_data(json.loads(text))) if "\\u0000" in text or "\\ud" in text else text
