"""What a worker must know about the database that it shares."""

from django.conf import settings
from django.db import InterfaceError, InternalError, OperationalError, connection

OUTAGES = (OperationalError, InterfaceError, InternalError)


def connect_as_worker() -> None:
    """Open this thread's connection so that a frozen worker cannot keep its row locks."""
    if connection.connection is None and connection.vendor == "postgresql":
        patience = f"{int(settings.LEASE.total_seconds() * 500)}ms"
        with connection.cursor() as cursor:
            cursor.execute("SELECT set_config('idle_in_transaction_session_timeout', %s, false)", [patience])
