"""From bytes to text, in whatever encoding a file was saved."""

import codecs
import re

from cases.formats.errors import FormatError, at_line
from cases.i18n import gettext as _
from cases.i18n import numeral
from cases.script import MAX_TEXT

MAX_BYTES = 50 * 1024 * 1024

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_WESTERN = ("cp1252", "mac_roman", "cp850")  # What Excel calls CSV, CSV (Macintosh) and CSV (MS-DOS).
_USUAL_IN_THE_WEST = re.compile("[äöüßÄÖÜéèêàâáçñíóúôîøåæãõ€°]|(?<![a-z])[„“‘]|[”’–—…](?![a-z]{3})")
_SAMPLE = 200_000


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise FormatError(
            _("This is larger than the limit of %(limit)s MB. Split it into several files.")
            % {"limit": MAX_BYTES // 1024 // 1024}
        )


def check_message(characters: int) -> None:
    if characters > MAX_TEXT:
        cause = _("A message can have at most %(limit)s characters.")
        raise FormatError(cause % {"limit": numeral(MAX_TEXT)})


def decode(data: bytes) -> str:
    """The text with plain line feeds and no byte order mark."""
    check_size(len(data))
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise FormatError(
            _("The text is damaged or mixes encodings. Save it again as UTF-8."),
            place=at_line(data.count(b"\n", 0, error.start) + 1),
        ) from None
    if "\0" in text and re.search("[\x01-\x08]", text):
        raise FormatError(_("This is not a text file or a spreadsheet."))
    # Several carriage returns come from a program that translated its line ends twice.
    text = re.sub(r"\r\r?\n?", _line_feeds, text.lstrip("\ufeff").replace("\0", "")).rstrip("\x1a")
    return _unfenced(text)


def _unfenced(text: str) -> str:
    """Text copied from a chat or a web page may stand in a code fence. Its lines keep their numbers."""
    fence = re.match(r"\s*```\w* *(?=\n)", text)
    if fence and text.rstrip().endswith("\n```"):
        return "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
    return text


def _line_feeds(match: re.Match[str]) -> str:
    return "\n\n" if match[0] == "\r\r" else "\n"


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:2000]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) // 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    if data.isascii():
        return "utf-8"
    loose = data.decode("utf-8", "ignore")
    lost = len(data) - len(loose.encode())
    if lost <= len(loose) - len(loose.encode("ascii", "ignore")):
        return "utf-8"  # Valid, or mostly so: any other reading would garble the valid part.
    return _legacy_encoding(b"\n".join(line for line in data.splitlines() if not line.isascii())[:_SAMPLE])


def _legacy_encoding(sample: bytes) -> str:
    in_runs = sum(map(len, re.findall(rb"[\x80-\xff]{4,}", sample)))
    if in_runs * 3 > len(re.findall(rb"[\x80-\xff]", sample)):
        # Whole words outside ASCII are another script. On Western text, detection guesses worse than a count.
        from charset_normalizer import from_bytes

        if best := from_bytes(sample).best():
            return best.encoding
    return max(_WESTERN, key=lambda name: len(_USUAL_IN_THE_WEST.findall(sample.decode(name, "replace"))))
