"""A preset's settings: those of the HTTP target with other defaults, and a few of its own."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, JsonValue, create_model, model_validator

from cases.i18n import gettext as _
from cases.i18n import gettext_noop
from runs.targets.data import cleaned, dumps
from runs.targets.fields import Group, SettingError, SettingInput, Shown
from runs.targets.http.settings import HttpSettings, Memory
from runs.targets.openai.settings import OpenAISettings
from runs.targets.presets.catalogue import PRESETS, Preset
from runs.targets.template import parse, placeholders


class PresetSettings(HttpSettings):
    described: ClassVar[Preset]

    preset: str
    params: Annotated[
        dict[str, JsonValue],
        AfterValidator(cleaned),
        Field(title=gettext_noop("Parameters")),
        Shown(
            Group.MODEL,
            gettext_noop("One on each line. They are added to each request's body."),
            SettingInput.PARAMETERS,
        ),
    ] = {}

    @property
    def shows_tool_calls(self) -> bool:
        if "tools" in self.described.in_body and "model" in self.described.in_body:
            return bool(self._whole_body().get("tools"))  # A bare model calls only what it is given.
        return super().shows_tool_calls or "tool_calls" in self.described.reports

    @property
    def counts_tokens_itself(self) -> bool:
        return "usage" in self.described.reports

    @property
    def turn_placeholders(self) -> set[str]:
        return placeholders(self.url, dumps(self._whole_body()), *self._all_headers().values())

    @property
    def has_own_body(self) -> bool:
        return parse(self.body or "{}") != self.described.defaults["body"]

    @property
    def endpoint(self) -> str:
        """The address, completed where only the server's base was given."""
        parts = urlsplit(self.url)
        if completion := self.described.endpoint:
            parts = parts._replace(path=re.sub(*completion, parts.path, count=1))
        return parts.geturl()

    def dump(self) -> dict[str, Any]:
        return {"preset": self.preset, **super().dump()}

    def written_out(self) -> Self:
        """With the address, headers and body as they are sent."""
        whole = {"url": self.endpoint, "headers": self._all_headers(), "body": dumps(self._whole_body())}
        return self.model_copy(update=whole)

    def _all_headers(self) -> dict[str, str]:
        return {**self.described.headers, **self.headers}

    def _whole_body(self) -> dict[str, Any]:
        if not isinstance(body := parse(self.body or "{}"), dict):
            raise SettingError("body", _("A preset's body must be an object, in curly braces."))
        own = {key: getattr(self, setting) for setting, key in self.described.in_body.items()}
        return _merged(body | {key: value for key, value in own.items() if value}, self.params)

    @model_validator(mode="before")
    @classmethod
    def _follows_its_own_body(cls, data: Any) -> Any:
        """A body that carries the history and no session id needs no word about the memory."""
        if not isinstance(data, Mapping) or {"memory", "session_header"} & data.keys():
            return data
        used = placeholders(*(str(data.get(setting)) for setting in ("url", "body", "headers", "params")))
        by_history = "body" in data and used & {"history", "messages"} and "session" not in used
        return {**data, "memory": Memory.HISTORY} if by_history else data


@cache
def preset_class(name: str) -> type[PresetSettings]:
    """The settings of this preset, or a ValueError."""
    if name not in PRESETS:
        names = {"name": name, "known": ", ".join(PRESETS)}
        raise ValueError(_("There is no preset called “%(name)s”. Choose one of: %(known)s.") % names)
    preset = PRESETS[name]
    fields = {
        "preset": (Annotated[Literal[name], Field(title=gettext_noop("Preset"))], name),
        "url": (_like(PresetSettings, "url", help=preset.address_help, example=preset.example), ...),
        "params": (_like(PresetSettings, "params", example=preset.parameters), {}),
    }
    for setting, given in preset.defaults.items():
        default = dumps(given) if setting == "body" else Memory(given) if setting == "memory" else given
        fields[setting] = (_like(PresetSettings, setting, follows=None), default)
    for setting in preset.in_body:
        fields[setting] = (_like(OpenAISettings, setting), OpenAISettings.model_fields[setting].default)
    if "tools" in fields:  # Each protocol has its own shapes, and some have tools that are no functions.
        fields["tools"] = (_like(OpenAISettings, "tools", _TOOLS), ())
    made = create_model("PresetSettings", __base__=PresetSettings, **fields)  # type: ignore[call-overload]
    made.described, made.label, made.help = preset, preset.label, preset.help
    return made


_TOOLS = tuple[Annotated[dict[str, JsonValue], AfterValidator(cleaned)], ...]


def _like(owner: Any, setting: str, kind: Any = None, **shown: Any) -> Any:
    """The type of another class's setting, with its title and with changes to how it is shown."""
    info = owner.model_fields[setting]
    notes = [replace(note, **shown) if isinstance(note, Shown) else note for note in info.metadata]
    return Annotated[(kind or info.annotation, *notes, Field(title=info.title))]


def _merged(base: Any, more: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(more, dict)):
        return more
    return base | {key: _merged(base.get(key), value) for key, value in more.items()}
