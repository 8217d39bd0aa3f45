"""Writing many rows at once."""

from collections.abc import Sequence

from django.db import connection
from django.db.models import Model


def update_rows(rows: Sequence[Model], fields: Sequence[str]) -> None:
    """Like `bulk_update`, whose CASE expressions take longer to build than the conversations take to play."""
    if not rows:
        return
    meta, quote = rows[0]._meta, connection.ops.quote_name
    columns = [field for field in meta.concrete_fields if field.name in fields]
    assignments = ", ".join(f"{quote(str(field.column))} = %s" for field in columns)
    with connection.cursor() as cursor:
        database = cursor.db
        values = [
            [*(field.get_db_prep_save(getattr(row, field.attname), database) for field in columns), row.pk]
            for row in rows
        ]
        cursor.executemany(f"UPDATE {quote(meta.db_table)} SET {assignments} WHERE id = %s", values)
