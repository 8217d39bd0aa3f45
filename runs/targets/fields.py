"""The kinds of value that settings are made of, and how a form shows them."""

import json
import re
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlsplit

from pydantic import AfterValidator

from cases.i18n import gettext as _
from cases.values import Text
from runs.targets.data import cleaned

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_FRAMING_HEADERS = {"content-length", "host", "transfer-encoding"}
_SECRET_NAME = re.compile(r"(^|[-_])(authorization|cookie|(api)?key|token|secret|password)$", re.IGNORECASE)


class Group(StrEnum):
    """The parts of a target's form, in their order."""

    BASICS = "basics"
    REQUEST = "request"
    ANSWER = "answer"
    STREAM = "stream"
    HISTORY = "history"
    MODEL = "model"
    HEADERS = "headers"
    OAUTH = "oauth"
    BEFORE = "before"
    AFTER = "after"
    NETWORK = "network"
    LIMITS = "limits"
    PRICES = "prices"
    USE = "use"


class SettingInput(StrEnum):
    """What a form asks for, where the setting's type does not say."""

    PROSE = "prose"
    CODE = "code"
    TEMPLATE = "template"
    JSON = "json"
    PARAMETERS = "parameters"
    PATHS = "paths"  # Names, each with a path.
    HEADERS = "headers"


@dataclass(frozen=True, eq=False)
class Shown:
    """Annotates a setting. The texts are marked with gettext_noop."""

    group: Group
    help: str = ""
    input: SettingInput | None = None
    example: str = ""
    choices: dict[str, str] | None = None
    follows: dict[str, dict[str, str]] | None = None  # What to start with, by the value of another setting.


class SettingError(ValueError):
    """A fault that shows only when settings are held together, with the one that should change."""

    def __init__(self, setting: str, message: str) -> None:
        super().__init__(message)
        self.setting = setting


def typed_json(text: str) -> Any:
    """JSON that a person typed, or a ValueError that helps them."""
    try:
        return cleaned(json.loads(text))
    except json.JSONDecodeError as error:
        raise ValueError(
            _("This is not valid JSON: see line %(line)s. Look for a missing quote, comma or bracket.")
            % {"line": error.lineno}
        ) from None
    except (ValueError, RecursionError):
        raise ValueError(_("This JSON is too large or nested too deeply.")) from None


def checked_address(url: str) -> str:
    url = url.strip()
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound or " " in url or not url.isprintable():
        raise ValueError(_("Give a whole address that starts with http:// or https://."))
    if "@" in parts.netloc or any(gives_away(name, value) for name, value in parse_qsl(parts.query)):
        raise ValueError(
            _("Runs show the address, so it must not hold a key or password. Give that as the key.")
        )
    if "{" in parts.netloc:
        raise ValueError(_("The host's name must be written out."))
    return url


def sendable_headers(headers: dict[str, str]) -> dict[str, str]:
    """The headers, or a ValueError that quotes no value."""
    for name, value in headers.items():
        if not _HEADER_NAME.fullmatch(name):
            raise ValueError(_("A header's name may hold only letters, digits and hyphens."))
        if name.lower() in _FRAMING_HEADERS:
            raise ValueError(_("The header %(name)s is set automatically.") % {"name": name})
        if not value.isprintable():
            raise ValueError(
                _("The header %(name)s holds a line break or an invisible character.") % {"name": name}
            )
    return headers


def _open_headers(headers: dict[str, str]) -> dict[str, str]:
    for name, value in headers.items():
        if gives_away(name, value):
            raise ValueError(_("%(name)s looks like a secret. Put it under secret headers.") % {"name": name})
    return headers


def gives_away(name: str, value: str) -> bool:
    return bool(_SECRET_NAME.search(name)) and "{{" not in value


def _path(path: str) -> str:
    import jmespath  # Late, for the sake of commands that use no HTTP endpoint.

    try:
        if path := path.strip():
            jmespath.compile(path)
    except (ValueError, RecursionError):
        raise ValueError(_("This is not a path. Write it like data.answer or choices[0].text.")) from None
    return path


def origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}".lower()


Path = Annotated[Text, AfterValidator(_path)]
Address = Annotated[str, AfterValidator(checked_address)]
Headers = Annotated[dict[str, Text], AfterValidator(sendable_headers), AfterValidator(_open_headers)]
