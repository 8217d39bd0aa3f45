"""Files on disk, with those that belong to them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from cases.formats import botium
from cases.formats.errors import FormatError
from cases.formats.found import Upload
from cases.formats.text import MAX_BYTES
from cases.i18n import gettext as _
from cases.values import storable


def uploads_at(paths: Sequence[Path]) -> list[Upload]:
    return [Upload(storable(path.as_posix()), _read(path), asked) for path, asked in files_at(paths).items()]


def files_at(paths: Sequence[Path]) -> dict[Path, bool]:
    """Each file, and whether it was asked for.

    A folder stands for all that is in it, and a convo brings the partials and utterances beside it.
    """
    asked_for: dict[Path, bool] = {}
    for path in paths:
        if path.is_dir():
            asked_for |= {file: False for file in _within(path) if file not in asked_for}
        else:
            asked_for[path] = True
    for folder in {path.parent for path in paths if botium.kind_of(path.name) == "convo"}:
        parts = [
            file
            for file in sorted(folder.glob("*.txt"))
            if botium.kind_of(file.name) in ("pconvo", "utterances")
        ]
        asked_for |= {part: False for part in parts if part not in asked_for}
    return asked_for


def referred_to(file: str, reference: str) -> bytes | None:
    """A file that another names. Someone else's file may name any, so only its own folder is open to it."""
    folder = Path(file).parent.resolve()
    try:
        path = (folder / reference).resolve()
        return _read(path) if path.is_relative_to(folder) and path.is_file() else None
    except (OSError, ValueError, RuntimeError):
        return None


def _within(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        hidden = any(
            part.startswith((".", "~$")) or part == "node_modules" for part in path.relative_to(folder).parts
        )
        if path.is_file() and not hidden:
            yield path


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        cause = _("The file cannot be read: %(why)s.") % {"why": error.strerror}
        raise FormatError(cause, str(path)) from None
