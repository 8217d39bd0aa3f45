"""Keys typed into a body or the parameters. Runs show those, so each key becomes a secret value."""

import re
from collections.abc import Mapping
from typing import Any

from runs.targets.base import Secrets, Settings
from runs.targets.data import dumps, loads
from runs.targets.registry import parse_settings
from runs.targets.template import SECRET, names_under, placeholders

_STRING = r'"(?:[^"\\]|\\.)*"'
_VALUE = re.compile(rf"(?:({_STRING})\s*:\s*)?({_STRING})(?!\s*:)|{_STRING}")
_SURE_NAME = re.compile(
    r"((api|access|secret|private|subscription|auth)key|(access|auth|api|bearer|refresh|id)token"
    r"|secret|passwor[dt]|passwd|authorization)$"
)
_VAGUE_NAME = re.compile(r"(key|token|auth|credentials?|signature)$")  # Also "sort_key" and "stop_token".
_RANDOM = re.compile(r"(?=.*\d|.*[A-Z].*[A-Z].*[A-Z]|.*secret)[!-~]{8,}")
_KNOWN_SHAPE = re.compile(r"(Bearer |sk-|pk-|gsk_|hf_|ghp_|xox[bp]-|AIza|eyJ)[!-~]{12,}")


def is_key(name: str, value: str) -> bool:
    """Whether the name, or else the value's shape, says so."""
    name = re.sub(r"[\W_]", "", name.lower())
    if not value.strip() or "{{" in value:
        return False
    vague = _VAGUE_NAME.search(name) and _RANDOM.fullmatch(value)
    return bool(_SURE_NAME.search(name) or vague or _KNOWN_SHAPE.fullmatch(value))


def without_keys(settings: Settings, secrets: Secrets) -> tuple[Settings, Secrets]:
    """The same target, with {{secret.NAME}} in place of each key in its bodies and parameters."""
    data = settings.recorded()
    lifted, values = lift_keys(data, secrets)
    if lifted == data:
        return settings, secrets
    return parse_settings(lifted), secrets.model_copy(update={"values": secrets.values | values})


def lift_keys(settings: Mapping[str, Any], secrets: Secrets) -> tuple[dict[str, Any], dict[str, str]]:
    """As `without_keys`, for settings as data. Returns only the new secret values."""
    taken = names_under(SECRET, placeholders(str(settings)))
    known = {secret for secret in (secrets.key, secrets.client_secret) if len(secret) >= 8}
    values: dict[str, str] = {}

    def lifted(found: re.Match[str]) -> str:
        if not found[2]:
            return found[0]
        name, value = loads(found[1] or '""'), loads(found[2])
        if not (value in known or is_key(name, value)):
            return found[0]
        name = re.sub(r"\W+", "_", name).strip("_") or "key"
        while name in taken or values.setdefault(name, value) != value:
            name += "_2"
        return found[0].removesuffix(found[2]) + '"{{' + SECRET + name + '}}"'

    def request(data: Mapping[str, Any]) -> dict[str, Any]:
        return {**data, "body": _VALUE.sub(lifted, data["body"])} if data.get("body") else dict(data)

    changed = {name: request(settings[name]) for name in ("before", "after") if settings.get(name)}
    if settings.get("params"):
        changed["params"] = loads(_VALUE.sub(lifted, dumps(settings["params"])))
    return request(settings) | changed, values
