"""`convlab restore`."""

import argparse
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from django.conf import settings

from convlab import environment
from convlab.backup.file import verify
from convlab.backup.keys import Resealer
from convlab.backup.restore import restore
from convlab.commands import UsageError
from convlab.commands.files import read_file
from convlab.home import key_in, secret_key_file
from convlab.startup import load_apps, start_django, using_the_database


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="what `convlab backup` wrote; - is standard input")
    parser.add_argument(
        "--old-key-file",
        type=Path,
        metavar="FILE",
        help="holds the secret key of the installation that was backed up; or set CONVLAB_OLD_SECRET_KEY",
    )
    parser.add_argument(
        "--without-keys", action="store_true", help="leave out the stored keys that cannot be decrypted"
    )


def run(args: argparse.Namespace) -> int:
    load_apps()
    resealer = Resealer(_secret_keys(args.old_key_file), may_drop=args.without_keys)
    with _input(args.file) as backup, using_the_database():
        heading = verify(backup)
        count = restore(backup, heading, resealer)
    print(f"Restored {count:,} rows, as they were on {heading.created_at:%Y-%m-%d at %H:%M} UTC.", flush=True)
    if resealer.dropped:
        print(f"Stored keys left out: {resealer.dropped}. Enter them again under Settings.")
    if resealer.new_salt:
        print(
            "The old secret key was not given, so masked ids of real conversations get new pseudonyms, "
            "and one with personal details may be taken for new if it is imported again."
        )
    start_django()  # Which migrates to this release.

    from runs.services.schedules import skip_missed

    if running := skip_missed():
        print(
            f"Schedules that go on at their next time: {running}. If this is a copy, pause them under Runs."
        )
    return 0


def _secret_keys(old_key_file: Path | None) -> list[str]:
    """Those that the backup may be encrypted with. A move to PostgreSQL often stays in the same home."""
    files = filter(None, [old_key_file, secret_key_file() if secret_key_file().exists() else None])
    keys = [key_in(read_file(path)) for path in files]
    return list(filter(None, [settings.SECRET_KEY, environment.text("CONVLAB_OLD_SECRET_KEY"), *keys]))


@contextmanager
def _input(name: str) -> Iterator[IO[bytes]]:
    """A file that can be read twice."""
    with ExitStack() as opened:
        try:
            source = sys.stdin.buffer if name == "-" else opened.enter_context(Path(name).open("rb"))
            if not source.seekable():
                copy = opened.enter_context(tempfile.TemporaryFile())
                shutil.copyfileobj(source, copy)
                source = copy
        except OSError as error:
            raise UsageError(f"Cannot read {name}: {error.strerror}.") from error
        yield source
