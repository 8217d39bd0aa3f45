"""Writing a target file, with an environment variable in place of each secret."""

import re
import unicodedata
from typing import Any

from cases.formats import yaml_writer
from runs.targets.file.environment import escaped
from runs.targets.file.reading import VERSION, TargetFile


def write_target(target: TargetFile) -> tuple[str, list[str]]:
    """The file's text, and the variables that it needs."""
    variables: list[str] = []

    def reference(name: str) -> str:
        variable = _variable(f"{target.name} {name}")
        while variable in variables:
            variable += "_2"
        variables.append(variable)
        return "${" + variable + "}"

    settings, secrets = target.settings, target.secrets
    data: dict[str, Any] = escaped({"name": target.name, "protocol": settings.protocol, **settings.dump()})
    if settings.oauth:
        data["oauth"]["client_secret"] = reference("client_secret")
    beside = {
        **{name: reference(name) for name in ("key", "client_key", "proxy_login") if getattr(secrets, name)},
        "secret_headers": {name: reference(name) for name in secrets.headers},
        "secret_values": {name: reference(name) for name in sorted(settings.secrets_needed)},
        "concurrency": target.concurrency,
        "requests_per_minute": target.requests_per_minute,
    }
    data |= {name: value for name, value in beside.items() if value}
    return yaml_writer.dump({"convlab": VERSION, "target": data}), variables


def _variable(words: str) -> str:
    letters = unicodedata.normalize("NFKD", words.upper()).encode("ascii", "ignore").decode()
    name = "_".join(re.findall(r"[A-Z0-9]+", letters))
    return name if name[:1].isalpha() else f"TARGET_{name}"
