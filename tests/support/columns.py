"""Searching the whole database, including tables that a test has never heard of."""

from django.db import connection


def columns_holding(text):
    """Every "table.column" in which some row has this text, in any letter case."""
    return {column for column, cell in _cells() if text.lower() in cell.lower()}


def stored_text():
    return "\n".join({cell for _column, cell in _cells()})


def _cells():
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names(cursor):
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            names = [f"{table}.{column[0]}" for column in cursor.description]
            for row in cursor.fetchall():
                yield from zip(names, map(str, row), strict=True)
