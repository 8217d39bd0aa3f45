"""The one thread through which a player reaches the database."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from django.conf import settings
from django.db import InterfaceError, InternalError, OperationalError, connection

logger = logging.getLogger(__name__)

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

OUTAGES = (OperationalError, InterfaceError, InternalError)


def connect_as_worker() -> None:
    """Open this thread's connection so that a frozen worker cannot keep its row locks."""
    if connection.connection is None and connection.vendor == "postgresql":
        patience = f"{int(settings.LEASE.total_seconds() * 500)}ms"
        with connection.cursor() as cursor:
            cursor.execute("SELECT set_config('idle_in_transaction_session_timeout', %s, false)", [patience])


class Database:
    """A connection for each conversation would exhaust PostgreSQL, and many writers stall SQLite."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="database")
        self.patient = True  # Whether to wait for a database that is away.

    async def __call__(self, function: Callable[[*Arguments], Result], *args: *Arguments) -> Result:
        def call() -> Result:
            try:
                connect_as_worker()
                return function(*args)
            except OUTAGES:
                connection.close()
                raise

        while True:
            try:
                return await asyncio.get_running_loop().run_in_executor(self._thread, call)
            except OUTAGES as error:
                if not self.patient:
                    raise
                logger.warning("The database is not answering; trying again: %s", error)
                await asyncio.sleep(0.5)

    def close(self) -> None:
        self._thread.submit(lambda: connection.close())
        self._thread.shutdown()
