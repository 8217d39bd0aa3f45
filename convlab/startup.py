"""Bringing Django and the database up for a command."""

import os
import sys
from collections.abc import Sequence

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command, execute_from_command_line, get_commands
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from convlab.commands import UsageError
from convlab.home import home

_MIGRATION_LOCK = 0x636F6E766C6162  # "convlab"
_NEED_TABLES = {"shell", "dumpdata", "loaddata", "changepassword", "createsuperuser", "clearsessions"}


def start_django() -> None:
    """Load the apps, and create or upgrade the database. Import models only after this."""
    _load_apps()
    try:
        if _is_behind():
            _migrate()
    except OperationalError as error:
        raise UsageError(f"The database cannot be opened: {error}") from error


def run_django_command(name: str, argv: Sequence[str]) -> None:
    _load_apps()
    if name not in {*get_commands(), "help", "version", "--version"}:
        raise UsageError("There is no such command. `convlab --help` lists them.")
    if name in _NEED_TABLES:
        start_django()
    execute_from_command_line(["convlab", name, *argv])


def _load_apps() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "convlab.settings")
    try:
        django.setup()
    except (OSError, ImproperlyConfigured, ValueError) as error:
        raise UsageError(f"Check CONVLAB_HOME, DATABASE_URL and the other settings: {error}") from error


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _migrate() -> None:
    """Web app and workers start together, so they take turns."""
    print("Setting up the database…", file=sys.stderr)
    if connection.vendor != "postgresql":
        with FileLock(home() / "migrate.lock"):
            call_command("migrate", verbosity=0, skip_checks=True)
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
    try:
        call_command("migrate", verbosity=0, skip_checks=True)
    finally:
        connection.close()  # Which frees the lock.
