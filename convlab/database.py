"""What a worker must know about the database that it shares."""

import logging
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db import InterfaceError, InternalError, OperationalError, connection

from convlab.full_disk import DISK_FULL, is_disk_full

logger = logging.getLogger(__name__)

OUTAGES = (OperationalError, InterfaceError, InternalError)


def limit_idle_transactions(limit: timedelta) -> None:
    """End a transaction of this thread that stands still, so that a frozen worker loses its row locks."""

    def set_limit(execute: Callable[..., Any], sql: str, params: Any, many: bool, context: Any) -> Any:
        # In each transaction, since behind PgBouncer a session's setting would go to other clients.
        if connection.in_atomic_block and connection.connection.info.transaction_status.name == "IDLE":
            milliseconds = limit // timedelta(milliseconds=1)
            execute(f"SET LOCAL idle_in_transaction_session_timeout = {milliseconds}", None, False, context)
        return execute(sql, params, many, context)

    if connection.vendor == "postgresql":
        connection.execute_wrappers.append(set_limit)


def log_outage(error: Exception) -> None:
    logger.warning("%s", DISK_FULL() if is_disk_full(error) else f"The database is not answering: {error}")
