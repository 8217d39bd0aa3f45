"""The request that a cURL command would send."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, quote, urlsplit

from cases.i18n import gettext as _
from runs.targets.curl.blanks import BLANK, quoted_blanks
from runs.targets.curl.shell import commands
from runs.targets.data import cleaned, loads

LONGEST = 200_000  # Characters.

_SHORT = {
    "X": "request",
    "H": "header",
    "d": "data",
    "F": "form",
    "b": "cookie",
    "u": "user",
    "x": "proxy",
    "U": "proxy-user",
    "E": "cert",
    "K": "config",
    "T": "upload-file",
    "G": "get",
    "k": "insecure",
    **dict.fromkeys("AcCDemortwyYz", "output"),
}
_DATA = ("data", "data-ascii", "data-binary", "data-raw", "data-urlencode", "json")
_FILES = ("cacert", "capath", "cert", "key", "config", "upload-file", "netrc-file")
_USED = ("request", "header", "url", "form", "form-string", "cookie", "user", "oauth2-bearer", "proxy")
# These say how cURL itself works. They are listed so that their values are not taken for the address.
_SKIPPED = re.compile(
    r"output|user-agent|referer|cookie-jar|dump-header|write-out|max-(time|redirs)|connect-(timeout|to)"
    r"|retry(-delay|-max-time)?|resolve|noproxy|pass|(cert|key)-type|interface|limit-rate|unix-socket|aws-sigv4"
)


@dataclass(repr=False)
class Call:
    method: str = ""
    url: str = ""
    headers: dict[str, str] = field(default_factory=dict)
    data: str = ""
    login: str = ""  # "user:password"
    proxy: str = ""
    proxy_login: str = ""
    multipart: bool = False
    insecure: bool = False
    files: list[str] = field(default_factory=list)  # Named by the command, and never opened.

    @property
    def json(self) -> Any:
        """The body as data, or None if it is no JSON object or list."""
        try:
            data = cleaned(loads(quoted_blanks(self.data)))
        except ValueError:
            return None
        return data if isinstance(data, dict | list) else None

    @property
    def parameters(self) -> dict[str, Any]:
        """What it sends by name: in the address, as a form or as JSON."""
        body = self.json
        sent = body if isinstance(body, dict) else dict(parse_qsl(self.data))
        return dict(parse_qsl(self.url.partition("?")[2])) | sent

    @property
    def steps(self) -> list[str]:
        """The parts of the address's path."""
        return [step for step in self.url.partition("?")[0].split("://")[-1].split("/")[1:] if step]

    def header(self, name: str) -> str:
        return next((value for given, value in self.headers.items() if given.lower() == name), "")


def read_calls(text: str) -> list[Call]:
    """Every cURL command in the text, or a ValueError that quotes none of it."""
    if len(text) > LONGEST:
        raise ValueError(_("This is too long. Paste only the commands that talk to the assistant."))
    if calls := [_call(words) for words in commands(text)]:
        return calls
    raise ValueError(
        _("This is no cURL command: one starts with “curl”. In a browser or Postman, choose “Copy as cURL”.")
    )


def _call(words: list[str]) -> Call:
    call, data, addresses, as_query = Call(), [], [], False
    for name, value in _options(words):
        if _names_a_file(name, value):
            call.files.append(value.rpartition("@")[2] if name not in _FILES else value.partition(":")[0])
        elif name in _DATA or name in ("form", "form-string"):
            data.append(_encoded(value) if name in ("data-urlencode", "form", "form-string") else value)
            call.multipart |= name.startswith("form")
        elif name == "header":
            header, _colon, content = value.partition(":")
            if header and content.strip():
                call.headers[header.strip()] = content.strip()
        elif name in ("cookie", "oauth2-bearer"):
            call.headers |= {"Cookie": value} if name == "cookie" else {"Authorization": f"Bearer {value}"}
        elif name == "url":
            addresses.append(value)
        call.method = value.upper() if name == "request" else call.method
        call.login = value if name == "user" else call.login
        call.proxy = value if name == "proxy" else call.proxy
        call.proxy_login = value if name == "proxy-user" else call.proxy_login
        call.insecure |= name == "insecure"
        as_query |= name == "get"
    call.url, login = _address(addresses)
    call.login = call.login or login
    if as_query:
        call.url += "".join(f"{'&' if at or '?' in call.url else '?'}{part}" for at, part in enumerate(data))
    else:
        call.data = "&".join(data)
    call.method = call.method or ("POST" if (data or call.files) and not as_query else "GET")
    return call


def _options(words: list[str]) -> Iterator[tuple[str, str]]:
    """Each by its long name. A word on its own is an address."""
    rest = iter(words)
    for word in rest:
        if word.startswith("--"):
            name, equals, value = word[2:].partition("=")
            yield name, value if equals or not _takes_value(name) else next(rest, "")
        elif word.startswith("-"):
            for at, letter in enumerate(word[1:], 2):  # As in -sSXPOST.
                name = _SHORT.get(letter, "")
                if _takes_value(name):
                    yield name, word[at:] or next(rest, "")
                    break
                yield name, ""
        else:
            yield "url", word


def _takes_value(name: str) -> bool:
    return name in (*_DATA, *_FILES, *_USED, "proxy-user") or bool(_SKIPPED.fullmatch(name))


def _names_a_file(name: str, value: str) -> bool:
    if name == "cookie":
        return "=" not in value
    if name in ("form", "data-urlencode"):
        return bool(re.match(r"[^=]*=[@<]" if name == "form" else r"[^=]*@", value))
    return name in _FILES or (name in (*_DATA, "header") and name != "data-raw" and value.startswith("@"))


def _encoded(pair: str) -> str:
    name, equals, value = pair.partition("=")
    return name + equals + quote(value.strip('"'), safe="")


def _address(words: list[str]) -> tuple[str, str]:
    """The address without its fragment, and the login that it held."""
    likely = [word for word in words if "://" in word] or [
        *filter(re.compile(r"\S*[./:]\S*").fullmatch, words)
    ]
    if not likely:
        raise ValueError(_("The command has no address. Copy the whole command again."))
    url = re.sub(r"\\([][{}])", r"\1", likely[0]).partition("#")[0].replace(" ", "%20")
    if "://" not in url and not BLANK.match(url):
        url = f"http://{url}"
    try:
        login, at, _host = urlsplit(url).netloc.rpartition("@")
    except ValueError:
        raise ValueError(_("The command has no address. Copy the whole command again.")) from None
    return url.replace(login + at, "", 1), login
