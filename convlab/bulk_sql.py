"""Writing many rows at once.

Django's bulk methods take longer to build their statements than the conversations take to play. PostgreSQL
gets the rows as one JSON text instead, in one round trip.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Field, Model

_Item = TypeVar("_Item")


def batches(items: Sequence[_Item], size: int = 500) -> Iterator[Sequence[_Item]]:
    """Parts that are small enough for one statement."""
    return (items[start : start + size] for start in range(0, len(items), size))


def insert_rows(rows: Sequence[Model]) -> None:
    """Like `bulk_create`, for rows of one model whose values are plain."""
    if not rows:
        return
    meta = rows[0]._meta
    if connection.vendor != "postgresql":
        meta.default_manager.bulk_create(rows)  # type: ignore[union-attr]
        return
    fields = [field for field in meta.concrete_fields if not field.primary_key]
    table, columns = _quoted(meta.db_table), ", ".join(_quoted(field.column) for field in fields)
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({columns}) "
            f"SELECT {columns} FROM json_populate_recordset(NULL::{table}, %s) RETURNING id",
            [_as_json(rows, fields)],
        )
        for row, (pk,) in zip(rows, cursor.fetchall(), strict=True):
            row.pk, row._state.adding = pk, False


def update_rows(rows: Sequence[Model], names: Sequence[str]) -> None:
    """Like `bulk_update`, likewise."""
    if not rows:
        return
    meta = rows[0]._meta
    fields = [field for field in meta.concrete_fields if field.name in names]
    table, columns = _quoted(meta.db_table), [_quoted(field.column) for field in fields]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # The list of ids lets the planner use the index, whatever it guesses of the JSON.
            cursor.execute(
                f"UPDATE {table} AS old SET {', '.join(f'{column} = new.{column}' for column in columns)} "
                f"FROM json_populate_recordset(NULL::{table}, %s) AS new "
                "WHERE old.id = new.id AND old.id = ANY(%s)",
                [_as_json(rows, [meta.pk, *fields]), [row.pk for row in rows]],
            )
        else:
            cursor.executemany(
                f"UPDATE {table} SET {', '.join(f'{column} = %s' for column in columns)} WHERE id = %s",
                [
                    [
                        *(field.get_db_prep_save(getattr(row, field.attname), cursor.db) for field in fields),
                        row.pk,
                    ]
                    for row in rows
                ],
            )


def _quoted(name: str | None) -> str:
    return connection.ops.quote_name(str(name))


def _as_json(rows: Sequence[Model], fields: Sequence["Field[Any, Any]"]) -> str:
    data = [{field.column: getattr(row, field.attname) for field in fields} for row in rows]
    return json.dumps(data, default=str, ensure_ascii=False)
