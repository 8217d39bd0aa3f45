"""From bytes to text, in whatever encoding a file was saved."""

import codecs
import re

from cases.formats.errors import FormatError, at_line
from cases.i18n import gettext as _
from cases.i18n import gettext_noop, numeral
from cases.script import MAX_TEXT

MAX_BYTES = 50 * 1024 * 1024

# What a file that is not Unicode may be taken for. More Latin ones would make wrong guesses likelier.
ENCODINGS = {
    gettext_noop("Western European"): ("Windows-1252", "MacRoman", "CP850", "ISO-8859-1", "ISO-8859-15"),
    gettext_noop("Central European"): ("Windows-1250", "ISO-8859-2"),
    gettext_noop("Cyrillic"): ("Windows-1251", "KOI8-R", "CP866"),
    gettext_noop("Greek"): ("Windows-1253",),
    gettext_noop("Hebrew"): ("Windows-1255",),
    gettext_noop("Arabic"): ("Windows-1256",),
    gettext_noop("Thai"): ("CP874",),
    gettext_noop("Chinese"): ("GB18030", "Big5HKSCS"),
    gettext_noop("Japanese"): ("CP932", "EUC-JIS-2004"),
    gettext_noop("Korean"): ("CP949",),
}
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")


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


def encoding_of(data: bytes, chosen: str = "") -> str:
    """The file's kind of Unicode. If it has none, the chosen encoding, or else the library's guess."""
    text = data.decode("utf-8", "replace")
    broken, beyond_ascii = text.count("\ufffd"), len(text) - len(text.encode("ascii", "ignore"))
    # UTF-8 with a few broken bytes is refused, since any other reading would garble the rest.
    if "\0" not in text and broken <= (0 if chosen else beyond_ascii / 2):
        return "utf-8"
    import chardet

    legacy = {codecs.lookup(name).name: name for names in ENCODINGS.values() for name in names}
    guess = chardet.detect(data, max_bytes=len(data), include_encodings=[*_UNICODE, *legacy])["encoding"]
    name = codecs.lookup(guess or "cp1252").name
    return name if name in _UNICODE else chosen or legacy.get(name, name)


def is_assumed(encoding: str) -> bool:
    return encoding not in _UNICODE


def decode(data: bytes, encoding: str = "") -> str:
    """The text with plain line feeds and no byte order mark."""
    check_size(len(data))
    encoding = encoding or encoding_of(data)
    if "\0" in (text := data.decode(encoding, "replace")) and re.search("[\x01-\x08]", text):
        raise FormatError(_("This is not a text file or a spreadsheet."))
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise damaged(at_line(data.count(b"\n", 0, error.start) + 1)) from None
    # Several carriage returns come from a program that translated its line ends twice.
    text = re.sub(r"\r\r?\n?", _line_feeds, text.lstrip("\ufeff").replace("\0", "")).rstrip("\x1a")
    return _unfenced(text)


def damaged(place: str = "") -> FormatError:
    return FormatError(_("The text is damaged or mixes encodings. Save it again as UTF-8."), place=place)


def _unfenced(text: str) -> str:
    """Text copied from a chat or a web page may stand in a code fence. Its lines keep their numbers."""
    fence = re.match(r"\s*```\w* *(?=\n)", text)
    if fence and text.rstrip().endswith("\n```"):
        return "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
    return text


def _line_feeds(match: re.Match[str]) -> str:
    return "\n\n" if match[0] == "\r\r" else "\n"
