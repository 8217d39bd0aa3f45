"""`convlab backup`."""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from convlab.backup.file import is_backup
from convlab.backup.save import save
from convlab.commands import UsageError
from convlab.startup import load_apps, using_the_database


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="such as convlab.backup; - is standard output")
    parser.epilog = "convlab may keep running. Stored keys stay encrypted, so keep the secret key too."


def run(args: argparse.Namespace) -> int:
    load_apps()
    try:
        with _output(args.file) as output, using_the_database():
            count = save(output)
    except OSError as error:
        raise UsageError(f"Cannot write {args.file}: {error.strerror}.") from error
    print(
        f"Backed up {count:,} rows. The secret key is not in the backup; keep it somewhere else.",
        file=sys.stderr,
    )
    return 0


@contextmanager
def _output(name: str) -> Iterator[IO[bytes]]:
    if name != "-":
        with _replacing(Path(name).resolve()) as output:
            yield output
    elif sys.stdout.isatty():
        raise UsageError("A backup is not text. Name a file, or redirect the output to one.")
    else:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file for its owner alone. An earlier backup stays until the new one is whole."""
    if path.exists() and not _may_replace(path):
        raise UsageError(f"{path} exists and is not a backup. Name another file.")
    descriptor, unfinished = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name}.", suffix=".part")
    try:
        with os.fdopen(descriptor, "wb") as output:
            yield output
            output.flush()
            os.fsync(descriptor)
        Path(unfinished).replace(path)
    finally:
        Path(unfinished).unlink(missing_ok=True)


def _may_replace(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as earlier:
        return not path.stat().st_size or is_backup(earlier)
