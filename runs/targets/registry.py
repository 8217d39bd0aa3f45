"""The protocols by name. Importing this is cheap: presets and clients are imported when they are used."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any, cast

from cases.i18n import gettext as _
from runs.targets.base import Client, Model, Pace, Secrets, Settings
from runs.targets.http.settings import HttpSettings
from runs.targets.openai.settings import OpenAISettings

PROTOCOLS: dict[str, type[Settings]] = {"openai": OpenAISettings, "http": HttpSettings}
DEFAULT_PROTOCOL = "openai"  # Of settings that name none.

_CLIENTS = {
    "openai": "runs.targets.openai.client:OpenAIClient",
    "http": "runs.targets.http.client:HttpClient",
    "preset": "runs.targets.presets.client:PresetClient",
}


def settings_class(data: Mapping[str, Any]) -> type[Settings]:
    """That of the preset or the protocol that the data names, or a ValueError."""
    if "preset" in data:
        from runs.targets.presets.settings import preset_class

        return preset_class(str(data["preset"]))
    protocol = str(data.get("protocol", DEFAULT_PROTOCOL))
    if protocol not in PROTOCOLS:
        raise ValueError(_("There is no protocol called %(name)s.") % {"name": protocol})
    return PROTOCOLS[protocol]


def parse_settings(data: Mapping[str, Any]) -> Settings:
    """The settings that the data describes, or a ValueError."""
    return settings_class(data).model_validate(data)


def open_client(settings: Settings, secrets: Secrets, *, pace: Pace | None = None) -> Client:
    """Open an assistant, inside the event loop that will use and close it."""
    kind = "preset" if hasattr(settings, "preset") else settings.protocol
    return resolve_name(_CLIENTS[kind])(settings, secrets, pace)


def open_model(settings: Settings, secrets: Secrets, *, pace: Pace | None = None) -> Model:
    """Open a judge or a simulated user likewise. The target's own system prompt and tools are not sent."""
    if not settings.takes_instructions:
        raise ValueError(_("Only an OpenAI-compatible target can judge or play the user."))
    return cast(Model, open_client(settings, secrets, pace=pace))
