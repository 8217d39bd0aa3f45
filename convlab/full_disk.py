"""Recognising a full disk, however the file system or the database reports it. It needs no Django."""

import errno
import shutil

from cases.i18n import gettext_noop
from cases.reasons import define
from convlab.home import home

DISK_FULL = define(
    "disk.full",
    gettext_noop("The disk is full, so this could not be saved. Whoever runs convlab must make room on it."),
)

_POSTGRES_DISK_FULL = "53100"


def is_disk_full(error: BaseException | None) -> bool:
    while error:
        sqlite = getattr(error, "sqlite_errorname", "")
        if (
            sqlite == "SQLITE_FULL"
            # With no room for its log, SQLite says only that it cannot open or write a file.
            or (
                sqlite.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN"))
                and shutil.disk_usage(home()).free < 2**20
            )
            or getattr(error, "sqlstate", None) == _POSTGRES_DISK_FULL
            or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        ):
            return True
        error = error.__cause__ or error.__context__
    return False
