"""The one thread through which a player reaches the database."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from django.conf import settings
from django.db import connection

from convlab.database import OUTAGES, limit_idle_transactions, log_outage

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")


class Database:
    """A connection for each conversation would exhaust PostgreSQL, and many writers stall SQLite."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "database", limit_idle_transactions, (settings.LEASE / 2,))
        self.patient = True  # Whether to wait for a database that is away.

    async def __call__(self, function: Callable[[*Arguments], Result], *args: *Arguments) -> Result:
        def call() -> Result:
            try:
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
                log_outage(error)
                await asyncio.sleep(0.5)

    def close(self) -> None:
        self._thread.submit(lambda: connection.close())
        self._thread.shutdown()
