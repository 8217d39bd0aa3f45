"""Searching the whole database, including tables that a test has never heard of."""

from django.db import connection


def columns_holding(text):
    """Every "table.column" in which some row has this text, in any letter case."""
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names(cursor):
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            names = [column[0] for column in cursor.description]
            for row in cursor.fetchall():
                cells = zip(names, row, strict=True)
                found |= {f"{table}.{name}" for name, cell in cells if text.lower() in str(cell).lower()}
    return found
