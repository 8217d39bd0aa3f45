"""Bringing Django and the database up for a command."""

import logging
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands
from django.db import DatabaseError, connection

from convlab import schema
from convlab.commands import UsageError
from runs.encryption import Unreadable

_logger = logging.getLogger(__name__)
_NEED_TABLES = {"shell", "dumpdata", "loaddata", "changepassword", "createsuperuser", "clearsessions"}


def start_django() -> None:
    """Load the apps, and create or upgrade the database. Import models only after this."""
    load_apps()
    with using_the_database():
        if schema.is_behind(known_migrations()):
            say("Setting up the database…")
            schema.migrate()
        _check_secret_key()


def load_apps() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "convlab.settings")
    logging.captureWarnings(True)  # Else a library's warning would break a stream of JSON lines.
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise UsageError(str(error)) from error
    except OSError as error:
        raise UsageError(f"Cannot use {error.filename}: {error.strerror}. Check CONVLAB_HOME.") from error


@contextmanager
def using_the_database() -> Iterator[None]:
    try:
        yield
    except (DatabaseError, ImproperlyConfigured) as error:
        where = "in DATABASE_URL" if connection.vendor == "postgresql" else connection.settings_dict["NAME"]
        raise UsageError(f"The database {where} cannot be used: {error}") from error


def known_migrations() -> schema.Migrations:
    """Those that the database has, provided that this release has them too."""
    applied = schema.applied()
    if name := schema.unknown(applied):
        raise UsageError(
            f"A newer release of convlab has written this database (it has the migration {name}). "
            "Install that release, or restore an older backup into an empty database."
        )
    return applied


def say(message: str) -> None:
    """A notice at any log level, which does not break a stream of JSON lines."""
    if settings.LOG_FORMAT == "json":
        _logger.handle(_logger.makeRecord(_logger.name, logging.INFO, "", 0, message, (), None))
    else:
        print(message, file=sys.stderr, flush=True)


def warn_of_redis_without_postgres() -> None:
    if settings.REDIS_URL and connection.vendor == "sqlite":
        _logger.warning(
            "REDIS_URL is set, but the database is the embedded one, so only workers with this very "
            "CONVLAB_HOME can see the runs. Set DATABASE_URL too, or unset REDIS_URL."
        )


def run_django_command(name: str, argv: Sequence[str]) -> None:
    load_apps()
    if name not in {*get_commands(), "help"}:
        raise UsageError("There is no such command. `convlab --help` lists them.")
    if name in _NEED_TABLES:
        start_django()
    execute_from_command_line(["convlab", name, *argv])


def _check_secret_key() -> None:
    from runs.models import Installation

    try:
        Installation.salt()
    except Unreadable:
        raise UsageError(
            "This process has another secret key than the installation, so it could not read the stored "
            "keys. Set CONVLAB_SECRET_KEY to the key that the database was set up with; if none was set, it "
            "is in the file secret-key in the first CONVLAB_HOME. If it is lost, run `convlab backup`, and "
            "`convlab restore --without-keys` into an empty database."
        ) from None
