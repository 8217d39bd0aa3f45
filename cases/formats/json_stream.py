"""The JSON values of a file that is too large to hold, one after another."""

import json
import re
from collections.abc import Iterator
from typing import TextIO

from cases.formats.errors import FormatError, at_line
from cases.formats.text import MAX_BYTES
from cases.i18n import gettext as _

CHUNK = 1024 * 1024  # Characters.

_GAP = re.compile(r"[\s\ufeff\x1a\0]*")
_GAP_IN_LIST = re.compile(r"[\s,]*")
_NEXT_LINE = re.compile(r"\n(?=[\[{])")
_DECODER = json.JSONDecoder(strict=False, parse_int=str)


def json_texts(file: TextIO) -> Iterator[tuple[int, str]]:
    """The text of each value with its line, and of a list longer than a chunk, that of each item.

    What is no JSON is given too, up to the next line that starts a value, so one broken line costs no other.
    """
    text, position, line = "", 0, 1
    in_list = ended = False
    while True:
        gap = (_GAP_IN_LIST if in_list else _GAP).match(text, position)
        assert gap
        line += text.count("\n", position, gap.end())
        position = gap.end()
        if in_list and text.startswith("]", position):
            position, in_list = position + 1, False
            continue
        end = _end_of_value(text, position)
        if end is None and not in_list:
            if (
                text.startswith("[", position)
                and len(text) - position >= CHUNK
                and _opens_list(text, position)
            ):
                position, in_list = position + 1, True
                continue
            if (following := _NEXT_LINE.search(text, position)) and (ended or _is_broken(text, position)):
                end = following.start()
        if end is not None:
            yield line, text[position:end]
            line += text.count("\n", position, end)
            position = end
        elif ended:
            if position < len(text) or in_list:
                yield line, text[position:]
            return
        elif len(text) - position > MAX_BYTES:
            cause = _("This entry is broken, or larger than %(limit)s MB. Write one entry to a line.")
            raise FormatError(cause % {"limit": MAX_BYTES // 2**20}, place=at_line(line))
        else:
            more = file.read(max(CHUNK, len(text) - position))
            text, position, ended = text[position:] + more, 0, not more


def _end_of_value(text: str, start: int) -> int | None:
    try:
        end = _DECODER.raw_decode(text, start)[1]
    except (ValueError, RecursionError):
        return None
    # The tail of a line that was cut may start like a text or a number.
    return end if text[start] in "[{" else None


def _opens_list(text: str, start: int) -> bool:
    return not _is_broken(text, start) or not _NEXT_LINE.search(text, start)


def _is_broken(text: str, start: int) -> bool:
    """Whether more text could not mend it: the fault lies before the last line."""
    try:
        _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        return error.pos < text.rfind("\n")
    except RecursionError:
        pass
    return True
