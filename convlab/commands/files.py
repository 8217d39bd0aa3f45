"""Files that a command is asked to read and write."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

from convlab.commands import UsageError


def read_file(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None


def writable(path: Path) -> Path:
    """The path, once it is known that a result can go there. What it holds now is left alone."""
    try:
        existed = os.path.lexists(path)
        if not path.is_fifo():  # Opening and closing a pipe would end its reader.
            path.open("ab").close()
        if not existed:
            path.unlink()
    except FileNotFoundError:
        raise UsageError(f"Cannot write {path}: the folder {path.parent} does not exist.") from None
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}.") from None
    return path


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse outputs that cannot be written, or that would overwrite an input or each other."""
    taken = {path.resolve(): "it is read by this command" for path in inputs}
    for path in map(writable, outputs):
        if (why := taken.get(path.resolve())) and not path.is_char_device():
            raise UsageError(f"Cannot write {path}: {why}.")
        taken[path.resolve()] = "another report goes there too"


def write_out(pieces: Iterable[bytes]) -> None:
    """To standard output. A reader that has had enough, such as `head`, is no fault."""
    try:
        sys.stdout.buffer.writelines(pieces)
        sys.stdout.buffer.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more at exit.
        if not isinstance(error, BrokenPipeError):
            raise UsageError(f"Cannot write the output: {error.strerror}.") from None
