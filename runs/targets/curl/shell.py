"""Splitting pasted text into the words of its cURL commands, as bash or Windows' cmd would.

Where a browser's quoting is at odds with the shell, the browser's meaning wins: the request is what counts.
"""

import re
import shlex
from collections.abc import Iterator

from cases.i18n import gettext as _
from cases.values import storable

_PROMPT = r"(?:[$%>#]|PS [^>\n]*>|[A-Z]:\\[^>\n]*>)"
_CURL = r"(?:(?:export +)?\w+=\"?\$\( *)?curl(?:\.exe)?(?=\s)"
_AT_LINE_START = re.compile(rf"^[ \t]*(?:{_PROMPT} *)?{_CURL}", re.MULTILINE | re.IGNORECASE)
_CHAINED = re.compile(rf"[;&] *{_CURL}")
_ASSIGNMENT = re.compile(
    r"""^ *(?:export +|set +)?(\w+)=(?:'(.*)'|"([^$\n]*)"|([^\s$'"]+)) *$""", re.MULTILINE
)
_SHELL_VARIABLE = re.compile(r"\$\{(\w+)\}|\$(\w+)|%(\w+)%")
_HERE_DOCUMENT = re.compile(r"""@- *<<-? *['"]?(\w+)['"]? *\n(.*?)\n\s*\1\b""", re.DOTALL)

_USES_CARETS = re.compile(r'\s\^"|\^\\\^"|\^%\^')
_CARET = re.compile(r"\^(?:\n(\n?)|(.))")
_PIECE = re.compile(
    r"""
    (?P<space>(?:[^\S\n]|[\\^`][^\S\n]*\n|\\(?=\ +-)|\n(?=\s*--?[A-Za-z]))+)
    | \$'(?P<ansi>(?:[^'\\]|\\.)*)'
    | '(?P<single>[^']*)'
    | "(?P<double>(?:[^"\\]|\\.|"")*)"
    | \\(?P<escaped>.)
    | (?P<bare><[\w-]+>|(?:[^\s'"\\;&|<>)$]|\$(?!')|&(?=\w+=))+)
    """,
    re.VERBOSE | re.DOTALL,
)
_IN_DOUBLE_QUOTES = re.compile(r'\\([\\"$`#!])|"(")|\\\n')  # Postman also escapes # and !.
_ANSI = re.compile(r"\\(?:x([\da-fA-F]{1,2})|u([\da-fA-F]{1,4})|([0-7]{1,3})|(.))", re.DOTALL)
_ANSI_LETTERS = {"n": "\n", "r": "\r", "t": "\t", "\\": "\\", "'": "'", '"': '"'}
_TYPOGRAPHIC = str.maketrans("‘’“”„", '\'\'"""')


def commands(text: str) -> Iterator[list[str]]:
    """The words after each `curl`. What stands between the commands, such as a manual's prose, is skipped."""
    text = re.sub(r"\r\n?", "\n", storable(text)).replace("\ufeff", "")
    assigned = {name: "".join(values) for name, *values in _ASSIGNMENT.findall(text)}
    for rest in _AT_LINE_START.split(text)[1:]:
        rest = _plain(rest)
        while rest:
            words, rest = _words(rest)
            yield [_with_values(word, assigned) for word in words]
            chained = _CHAINED.search(rest.partition("\n")[0])
            rest = rest[chained.end() :] if chained else ""


def _plain(command: str) -> str:
    if not re.search("['\"]", command):  # It has been through a word processor.
        command = command.translate(_TYPOGRAPHIC)
    if _USES_CARETS.search(command):
        return _CARET.sub(lambda found: found[1] or found[2] or "", command)
    if '" ^\n' in command:  # Postman for cmd, where a backslash only escapes what ends in a quote.
        return re.sub(r'(?:\\\\)+(?!\\*")', lambda found: 2 * found[0], command)
    return _HERE_DOCUMENT.sub(lambda found: shlex.quote(found[2]), command)


def _words(text: str) -> tuple[list[str], str]:
    """The words up to the command's end, and the text after it."""
    words: list[str] = []
    at, joined = 0, False
    while piece := _PIECE.match(text, at):
        at = piece.end()
        kind = str(piece.lastgroup)
        if kind == "space":
            joined = False
        elif joined:
            words[-1] += _unquoted(kind, piece[kind])
        elif piece[0].startswith("#"):
            break
        else:
            words.append(_unquoted(kind, piece[kind]))
            joined = True
    if text[at : at + 1] in ("'", '"', "$"):
        raise ValueError(_("A quote in the command is never closed. Copy the whole command again."))
    return words, text[at:]


def _unquoted(kind: str, text: str) -> str:
    if kind == "double":
        return _IN_DOUBLE_QUOTES.sub(lambda found: found[1] or found[2] or "", text)
    if kind == "ansi":
        # Firefox and Safari write an emoji as its two UTF-16 halves.
        halves = _ANSI.sub(_ansi_character, text).encode("utf-16", "surrogatepass")
        return storable(halves.decode("utf-16", "replace"))
    return text


def _ansi_character(found: re.Match[str]) -> str:
    byte, unit, octal, letter = found.groups()
    if letter:
        return _ANSI_LETTERS.get(letter, found[0])
    return chr(int(octal, 8) if octal else int(byte or unit, 16))  # By \xfc a browser means ü, not a byte.


def _with_values(word: str, assigned: dict[str, str]) -> str:
    """Only what the pasted text itself assigns is filled in, never this process's environment."""
    return _SHELL_VARIABLE.sub(lambda found: assigned.get(found[found.lastindex or 0], found[0]), word)
