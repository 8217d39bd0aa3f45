"""Carrying encrypted columns over to this installation's secret key."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from convlab.backup.file import Head, Row
from convlab.commands import UsageError
from runs.encryption import Unreadable, decrypt, encrypt

_SEALED = "sealed_"  # How the name of every encrypted column begins.
_INSTALLATION = "runs_installation"


class Resealer:
    def __init__(self, secret_keys: Sequence[str], *, may_drop: bool) -> None:
        self._secret_keys = secret_keys
        self._may_drop = may_drop
        self.dropped = 0
        self.new_salt = False

    def rows(self, head: Head, rows: Iterable[Row]) -> Iterator[Row]:
        sealed = [place for place, column in enumerate(head.columns) if column.startswith(_SEALED)]
        for row in rows:
            for place in sealed:
                row[place] = row[place] and self._reseal(row[place], head.table)
            yield row

    def _reseal(self, sealed: str, table: str) -> str:
        for secret_key in self._secret_keys:
            with suppress(Unreadable):
                return encrypt(decrypt(sealed, secret_key))
        if table == _INSTALLATION:  # Not worth refusing a backup that holds no keys.
            self.new_salt = True
            return encrypt(secrets.token_urlsafe(32))
        if not self._may_drop:
            raise UsageError(
                "The backup's keys are encrypted with another secret key. Give that key with --old-key-file "
                "(it is the file secret-key in the old CONVLAB_HOME) or in CONVLAB_OLD_SECRET_KEY, or use "
                "--without-keys and enter them again. Nothing was restored."
            )
        self.dropped += 1
        return ""
