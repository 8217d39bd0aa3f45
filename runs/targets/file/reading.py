"""Reading a target file."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, get_args
from urllib.parse import unquote, urlsplit

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from cases.formats import tree, yaml_slips
from cases.formats.errors import FormatError, explain
from cases.formats.text import decode
from cases.messages import short, with_choices, with_suggestion
from cases.values import OptionalName, Value
from runs.targets.base import Secrets, Settings
from runs.targets.body_keys import without_keys
from runs.targets.data import as_object
from runs.targets.fields import gives_away, sendable_headers
from runs.targets.file.environment import Environment, Misfit
from runs.targets.registry import PROTOCOLS, parse_settings, settings_class
from runs.targets.template import SECRET

VERSION = 1

_PEM = ("ca_certificate", "client_certificate", "client_key")
_JSON = ("body", "params", "tools")  # Where a number stays one.


def _sendable_key(key: str) -> str:
    if not (key.isascii() and key.isprintable()):
        raise ValueError("It holds a line break or another character that no key has.")
    return key


class _Beside(Value):
    """What the file has beside the settings that a run records."""

    name: OptionalName = ""
    concurrency: Annotated[int, Field(ge=1, le=10_000)] | None = None
    requests_per_minute: Annotated[int, Field(ge=1)] | None = None
    key: Annotated[str, AfterValidator(_sendable_key)] = ""
    secret_headers: Annotated[dict[str, str], AfterValidator(sendable_headers)] = {}
    secret_values: dict[str, str] = {}
    client_key: str = ""
    proxy_login: str = ""


@dataclass(frozen=True)
class TargetFile:
    name: str
    settings: Settings
    secrets: Secrets
    concurrency: int | None = None
    requests_per_minute: int | None = None


def read_target(data: bytes, path: Path, variables: Mapping[str, str]) -> TargetFile:
    """`variables` is the environment. A FormatError names the line and the cause, and quotes no secret."""
    try:
        text = decode(data)
        document = tree.load(text, path.name)
        yaml_slips.refuse(text)
        try:
            return _target(_target_in(document), path.parent, Environment(variables))
        except Misfit as misfit:
            raise FormatError(misfit.cause, place=tree.Lines(text).at(["target", *misfit.path])) from None
    except FormatError as error:
        error.file = str(path)
        raise


def _target_in(document: Any) -> dict[str, Any]:
    if not (isinstance(document, dict) and isinstance(document.get("target"), dict)):
        raise FormatError("A target file starts with “convlab: 1” and has its settings under “target:”.")
    if document.get("convlab") != str(VERSION):
        raise FormatError("This release reads target files that start with “convlab: 1”.")
    if stray := next((key for key in document if key not in ("convlab", "target")), None):
        raise FormatError(f"“{short(stray)}” stands outside “target:”. Indent it.")
    return _shaped(document["target"])


def _shaped(request: dict[str, Any]) -> dict[str, Any]:
    """A key with nothing after it is left out, and only JSON has numbers and truth values."""
    shaped = {}
    for key, value in request.items():
        if isinstance(value, tree.Bare) and value == "null":
            continue
        if key in ("oauth", "before", "after") and isinstance(value, dict):
            shaped[key] = _shaped(value)
        elif value != "" or key.endswith("_path") or key == "body":  # These may switch off a preset's.
            shaped[key] = tree.typed(value) if key in _JSON else _plain(value)
    return shaped


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    return str(value) if isinstance(value, str) else value


def _target(written: dict[str, Any], folder: Path, environment: Environment) -> TargetFile:
    data = environment.filled(written)
    data |= {name: str(data[name]).lower() for name in ("protocol", "preset", "memory") if name in data}
    for name in _PEM:
        if isinstance(text := data.get(name), str) and text and "-----BEGIN" not in text:
            data[name] = _pem_file(folder / text, name)
    try:
        beside = _Beside.model_validate(
            {name: data.pop(name) for name in _Beside.model_fields if name in data}
        )
    except ValidationError as invalid:
        first = invalid.errors()[0]
        raise Misfit(explain({**first, "input": "…"}), first["loc"]) from None
    secrets = Secrets(
        key=beside.key,
        headers=beside.secret_headers,
        values=beside.secret_values | environment.secret_values | _header_secrets(data),
        client_secret=_client_secret(data),
        client_key=beside.client_key,
        proxy_login=_proxy_login(data) or beside.proxy_login,
    )
    settings, secrets = without_keys(_settings(data), secrets)
    if missing := sorted(settings.secrets_needed - secrets.values.keys()):
        raise Misfit(f"The target uses the secret value “{missing[0]}”. Give it under “secret_values”.", ())
    if settings.client_certificate and not secrets.client_key:
        raise Misfit(
            "A client certificate needs its private key, under “client_key”.", ["client_certificate"]
        )
    host, model = urlsplit(settings.url).netloc, data.get("model")
    name = beside.name or (f"{model} at {host}" if model else host)
    return TargetFile(name, settings, secrets, beside.concurrency, beside.requests_per_minute)


def _pem_file(path: Path, name: str) -> str:
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except (OSError, ValueError):
        raise Misfit(
            f"“{name}” is neither PEM text nor the path of a file that can be read.", [name]
        ) from None


def _client_secret(data: dict[str, Any]) -> str:
    if not isinstance(oauth := data.get("oauth"), dict):
        return ""
    if not (isinstance(secret := oauth.pop("client_secret", ""), str) and secret):
        raise Misfit("“oauth” needs a “client_secret”, and it must not be empty.", ["oauth"])
    return secret


def _proxy_login(data: dict[str, Any]) -> str:
    """Takes "user:password" out of the proxy's address."""
    scheme, _, rest = str(data.get("proxy", "")).partition("://")
    login, _, host = rest.rpartition("@")
    if login:
        data["proxy"] = f"{scheme}://{host}"
    return unquote(login)


def _header_secrets(data: dict[str, Any]) -> dict[str, str]:
    """Takes out the keys that are written in headers."""
    values = {}
    for prefix, request in (("", data), ("before.", data.get("before")), ("after.", data.get("after"))):
        headers = as_object(as_object(request).get("headers"))
        for name, value in headers.items():
            if isinstance(value, str) and gives_away(name, value):
                values[prefix + name] = value
                headers[name] = "{{" + SECRET + prefix + name + "}}"
    return values


def _settings(data: dict[str, Any]) -> Settings:
    try:
        return parse_settings(data)
    except ValidationError as invalid:
        # A misspelled key is the cause of the one that is missing.
        first = min(invalid.errors(), key=lambda error: error["type"] != "extra_forbidden")
        if first["type"] == "extra_forbidden":
            raise Misfit(_unknown(first["loc"], data), first["loc"]) from None
        setting = getattr(first.get("ctx", {}).get("error"), "setting", "")
        shown = first if first["type"] in ("enum", "literal_error") else {**first, "input": "…"}
        raise Misfit(explain(shown), first["loc"] or setting.split(".")) from None
    except ValueError as error:
        raise Misfit(str(error), ["preset" if "preset" in data else "protocol"]) from None


def _unknown(path: tree.Path, data: dict[str, Any]) -> str:
    key = str(path[-1])
    message = f"“{short(key)}” is not a setting of this target."
    if len(path) > 1:
        kinds = get_args(PROTOCOLS["http"].model_fields[str(path[0])].annotation)
        model: type[BaseModel] = kinds[0]
        return with_choices(
            message, key, [*model.model_fields, *(["client_secret"] if path[0] == "oauth" else [])]
        )
    if "preset" in data:
        return with_suggestion(message, key, {*settings_class(data).model_fields, *_Beside.model_fields})
    if protocol := next((name for name, kind in PROTOCOLS.items() if key in kind.model_fields), None):
        return f"{message} It needs “protocol: {protocol}”."
    known = {name for kind in PROTOCOLS.values() for name in kind.model_fields}
    return with_suggestion(message, key, {*known, *_Beside.model_fields, "preset"})
