"""${NAME} in a target file. A secret in a request becomes {{secret.NAME}}, so that no run records it."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from cases.formats.tree import Path
from runs.targets.data import dumps
from runs.targets.template import SECRET

_REFERENCE = re.compile(r"\$(\$(?=\{))|\$\{([^{}]*)\}")  # "$${" stands for "${" itself.
_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_SECRET_NAME = re.compile(
    r"(key|token|secret|pass(word|wd)?|pwd|auth(orization)?|cookie|credentials?|sig(nature)?|jwt)(_?\d+)?$",
    re.I,
)
_LABEL = re.compile(r"""([\w-]+)["']?\s*[:=]\s*["']?(?:(?:Bearer|Basic) )?$""")  # "?key=", or '"key": "'.


class Misfit(Exception):
    """Something in the file that cannot be used, and where it stands."""

    def __init__(self, cause: str, path: Path) -> None:
        super().__init__(cause)
        self.cause, self.path = cause, path


def escaped(data: Any) -> Any:
    """The data as it must be written to be read back unchanged."""
    return _each_text(data, (), lambda text, _path: text.replace("${", "$${"))


class Environment:
    def __init__(self, variables: Mapping[str, str]) -> None:
        self._variables = variables
        self.secret_values: dict[str, str] = {}

    def filled(self, target: dict[str, Any]) -> dict[str, Any]:
        return _each_text(target, (), self._text)

    def _text(self, text: str, path: Path) -> str:
        setting = path[1:] if path[0] in ("before", "after") else path
        in_request = bool(setting) and setting[0] in ("url", "headers", "body", "params")

        def value_of(found: re.Match[str]) -> str:
            if found[1]:
                return "$"
            name, before = found[2], text[: found.start()]
            value = self._value(name, path)
            label = match[1] if (match := _LABEL.search(before[-100:])) else str(path[-1])
            starts_address = setting == ("url",) and not before
            if in_request and not starts_address and any(map(_SECRET_NAME.search, (name, label))):
                self.secret_values[name] = value
                return "{{" + SECRET + name + "}}"
            return dumps(value)[1:-1] if setting == ("body",) else value

        return _REFERENCE.sub(value_of, text) if "${" in text else text

    def _value(self, name: str, path: Path) -> str:
        if not _NAME.fullmatch(name):
            raise Misfit("Write ${NAME} for an environment variable, or $${ for the characters ${.", path)
        if name not in self._variables:
            raise Misfit(f"The environment variable {name} is not set.", path)
        return self._variables[name].strip()


def _each_text(data: Any, path: Path, change: Callable[[str, Path], str]) -> Any:
    if isinstance(data, dict):
        return {key: _each_text(value, (*path, key), change) for key, value in data.items()}
    if isinstance(data, list):
        return [_each_text(item, (*path, at), change) for at, item in enumerate(data)]
    return change(data, path) if isinstance(data, str) else data
