from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, JsonValue

from cases.i18n import gettext as _
from cases.i18n import gettext_noop
from cases.values import Text, Words
from runs.targets.base import Settings
from runs.targets.data import cleaned, dumps
from runs.targets.fields import Address, Group, Headers, SettingInput, Shown
from runs.targets.template import placeholders


def _free_params(params: dict[str, JsonValue]) -> dict[str, JsonValue]:
    for name in ("model", "messages", "tools"):
        if name in params:
            raise ValueError(_("%(name)s cannot be set as a parameter.") % {"name": name})
    return cleaned(params)


def _tool(tool: dict[str, Any]) -> dict[str, Any]:
    """A definition in OpenAI's shape. The bare function is taken too."""
    if "function" not in tool:
        tool = {"type": "function", "function": {key: value for key, value in tool.items() if key != "type"}}
    name = tool["function"].get("name") if isinstance(tool["function"], dict) else None
    if not (isinstance(name, str) and name):
        raise ValueError(_("Every tool needs a name."))
    return cleaned({"type": "function", **tool})


class OpenAISettings(Settings):
    label = gettext_noop("OpenAI-compatible")
    help = gettext_noop(
        "A model at OpenAI, Azure, vLLM, Ollama, llama.cpp or any server that speaks like them."
    )
    takes_instructions = True

    protocol: Literal["openai"] = "openai"
    url: Annotated[
        Address,
        Field(title=gettext_noop("Address")),
        Shown(
            Group.BASICS,
            gettext_noop("The server's base URL. It usually ends in /v1."),
            example="https://api.openai.com/v1",
        ),
    ]
    model: Annotated[
        Words,
        Field(title=gettext_noop("Model")),
        Shown(Group.BASICS, gettext_noop("As the server names it. On Azure, the name of the deployment.")),
    ]
    system_prompt: Annotated[
        Text,
        Field(title=gettext_noop("System prompt")),
        Shown(
            Group.BASICS,
            gettext_noop(
                "The instructions that your assistant gets before every conversation. {{var.NAME}} stands "
                "for a case's variable."
            ),
            SettingInput.PROSE,
        ),
    ] = ""
    params: Annotated[
        dict[str, JsonValue],
        AfterValidator(_free_params),
        Field(title=gettext_noop("Parameters")),
        Shown(
            Group.MODEL,
            gettext_noop(
                "One on each line. Only these are sent, so give what your assistant uses in production."
            ),
            SettingInput.PARAMETERS,
            example="temperature = 0.2\nmax_tokens = 500",
        ),
    ] = {}
    tools: Annotated[
        tuple[Annotated[dict[str, JsonValue], AfterValidator(_tool)], ...],
        Field(title=gettext_noop("Tools")),
        Shown(
            Group.MODEL,
            gettext_noop(
                "A JSON list of function definitions. No tool is run: each case says what a tool returns."
            ),
            SettingInput.JSON,
            example='[{"name": "find_order", "description": "…", "parameters": {"type": "object"}}]',
        ),
    ] = ()
    headers: Annotated[
        Headers,
        Field(title=gettext_noop("Headers")),
        Shown(
            Group.HEADERS,
            gettext_noop("One on each line. Anyone who can see a run can read them."),
            SettingInput.HEADERS,
            "OpenAI-Project: support",
        ),
    ] = {}

    @property
    def placeholders(self) -> set[str]:
        return placeholders(self.url, self.system_prompt, dumps(self.params), *self.headers.values())

    @property
    def shows_tool_calls(self) -> bool:
        return bool(self.tools)
