"""The settings of the requests before and after a conversation, which open and close its session."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from cases.i18n import gettext as _
from cases.i18n import gettext_noop
from cases.values import Text, Value
from runs.targets.data import dumps
from runs.targets.fields import Address, Group, Headers, Path, SettingInput, Shown
from runs.targets.template import NAME, parse, placeholders


def _as_text(body: Any) -> Any:
    return dumps(body) if isinstance(body, dict | list) else body


def _json(template: str) -> str:
    if template:
        parse(template)
    return template


def _named_paths(paths: dict[str, str]) -> dict[str, str]:
    for name, path in paths.items():
        if not (re.fullmatch(NAME, name) and path):
            raise ValueError(_("Each needs a name of letters, digits and hyphens, and a path."))
    return paths


Body = Annotated[Text, BeforeValidator(_as_text), AfterValidator(_json)]
NamedPaths = Annotated[dict[str, Path], AfterValidator(_named_paths)]
_Method = Annotated[
    Literal["POST", "GET", "PUT", "PATCH", "DELETE"],
    BeforeValidator(lambda method: str(method).upper()),
    Field(title=gettext_noop("Method")),
]
_Address = Annotated[Address, Field(title=gettext_noop("Address"))]
_Body = Annotated[Body, Field(title=gettext_noop("Body"))]
_Headers = Annotated[Headers, Field(title=gettext_noop("Further headers"))]

_BODY_HELP = gettext_noop("JSON, if it needs any. {{var.NAME}} stands for a case's variable.")
_HEADERS_HELP = gettext_noop("It also gets the target's own headers and its key or token.")


class SessionRequest(Value):
    url: str
    method: str
    body: str
    headers: dict[str, str]

    @property
    def placeholders(self) -> set[str]:
        return placeholders(self.url, self.body, *self.headers.values())


class Before(SessionRequest):
    url: Annotated[
        _Address,
        Shown(
            Group.BEFORE,
            gettext_noop("Called once for each conversation, such as to open a session for a customer."),
            example="https://example.com/api/sessions",
        ),
    ]
    method: Annotated[_Method, Shown(Group.BEFORE)] = "POST"
    body: Annotated[
        _Body, Shown(Group.BEFORE, _BODY_HELP, SettingInput.TEMPLATE, '{"customer": "{{var.customer}}"}')
    ] = ""
    headers: Annotated[_Headers, Shown(Group.BEFORE, _HEADERS_HELP, SettingInput.HEADERS)] = {}
    session_path: Annotated[
        Path,
        Field(title=gettext_noop("Where its answer has the session id")),
        Shown(Group.BEFORE, gettext_noop("Later requests have it as {{session}}."), SettingInput.CODE, "id"),
    ] = ""
    variables: Annotated[
        NamedPaths,
        Field(title=gettext_noop("Variables from its answer")),
        Shown(
            Group.BEFORE,
            gettext_noop("One on each line: a name, and where the answer has the value."),
            SettingInput.PATHS,
            "order = order.number",
        ),
    ] = {}


class After(SessionRequest):
    url: Annotated[
        _Address,
        Shown(
            Group.AFTER,
            gettext_noop("Called when a conversation ends, also if it fails or the run is cancelled."),
            example="https://example.com/api/sessions/{{session}}",
        ),
    ]
    method: Annotated[_Method, Shown(Group.AFTER)] = "POST"
    body: Annotated[_Body, Shown(Group.AFTER, _BODY_HELP, SettingInput.TEMPLATE)] = ""
    headers: Annotated[_Headers, Shown(Group.AFTER, _HEADERS_HELP, SettingInput.HEADERS)] = {}
