from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from cases.i18n import gettext as _
from cases.i18n import gettext_noop
from runs.targets.base import Settings
from runs.targets.fields import (
    Address,
    Group,
    Headers,
    Path,
    SettingError,
    SettingInput,
    Shown,
    origin,
    sendable_headers,
)
from runs.targets.http.session_settings import After, Before, Body, NamedPaths
from runs.targets.template import SECRET, VARIABLE, names_under, placeholders

_ANYWHERE: tuple[str, ...] = ("session", "key", "uuid")
_IN_A_TURN = ("message", "messages", "history", "tool_results", *_ANYWHERE)


class Memory(StrEnum):
    HISTORY = "history"
    OUR_ID = "our_id"
    THEIR_ID = "their_id"
    COOKIE = "cookie"


_WITH_ID = '{"message": "{{message}}", "session_id": "{{session}}"}'
_EXAMPLES: dict[str, str] = {
    Memory.HISTORY: '{"messages": "{{messages}}"}',
    Memory.OUR_ID: _WITH_ID,
    Memory.THEIR_ID: _WITH_ID,
    Memory.COOKIE: '{"message": "{{message}}"}',
}


def _header_name(name: str) -> str:
    if name := name.strip():
        sendable_headers({name: ""})
    return name


class HttpSettings(Settings):
    label = gettext_noop("HTTP endpoint")
    help = gettext_noop("Your own assistant behind any address that takes JSON, with its search and tools.")

    protocol: Literal["http"] = "http"
    url: Annotated[
        Address,
        Field(title=gettext_noop("Address")),
        Shown(
            Group.BASICS,
            gettext_noop("Each message is sent here by POST."),
            example="https://example.com/api/chat",
        ),
    ]
    memory: Annotated[
        Memory,
        Field(title=gettext_noop("How it knows the earlier turns")),
        Shown(
            Group.REQUEST,
            choices={
                Memory.HISTORY: gettext_noop("Every request carries the whole history"),
                Memory.OUR_ID: gettext_noop("By a session id that convlab makes up"),
                Memory.THEIR_ID: gettext_noop("By a session id from its first answer"),
                Memory.COOKIE: gettext_noop("By a cookie"),
            },
        ),
    ] = Memory.HISTORY
    body: Annotated[
        Body,
        Field(title=gettext_noop("Body")),
        Shown(
            Group.REQUEST,
            gettext_noop(
                "JSON with placeholders: {{message}} is the user's message, {{history}} the turns before it, "
                "{{messages}} both, {{session}} the session id, {{key}} the key, {{var.NAME}} a case's "
                "variable, {{uuid}} a new id each time, and {{tool_results}} what the case says that tools "
                "return."
            ),
            SettingInput.TEMPLATE,
            follows={"memory": _EXAMPLES},
        ),
    ] = _EXAMPLES[Memory.HISTORY]
    reply_path: Annotated[
        Path,
        Field(title=gettext_noop("Where the reply is")),
        Shown(
            Group.ANSWER,
            gettext_noop(
                "A JMESPath into the answer, or into each event of a stream. If unsure, test the "
                "connection: it lists the places with text. Leave it empty for plain text."
            ),
            SettingInput.CODE,
            "data.answer",
        ),
    ] = ""
    session_path: Annotated[
        Path,
        Field(title=gettext_noop("Where the session id is")),
        Shown(
            Group.ANSWER,
            gettext_noop("If unsure, guess and test: the raw answer will show it."),
            SettingInput.CODE,
            "thread_id",
        ),
    ] = ""
    tool_calls_path: Annotated[
        Path,
        Field(title=gettext_noop("Where the tool calls are")),
        Shown(
            Group.ANSWER,
            gettext_noop("If it reports them, each with a name and arguments."),
            SettingInput.CODE,
            "tool_calls",
        ),
    ] = ""
    sources_path: Annotated[
        Path,
        Field(title=gettext_noop("Where the sources are")),
        Shown(
            Group.ANSWER,
            gettext_noop("If it names them, each with an id, a title, a url or a text."),
            SettingInput.CODE,
            "sources",
        ),
    ] = ""
    fields: Annotated[
        NamedPaths,
        Field(title=gettext_noop("Further fields of the answer")),
        Shown(
            Group.ANSWER,
            gettext_noop("One on each line: a name, and where the answer has the value."),
            SettingInput.PATHS,
            "handover = meta.handover",
        ),
    ] = {}
    end_path: Annotated[
        Path,
        Field(title=gettext_noop("What marks the last event")),
        Shown(
            Group.STREAM,
            gettext_noop(
                "Server-sent events are recognised by themselves. Without a mark, a stream is complete if "
                "it ends with [DONE] or an event without reply text."
            ),
            SettingInput.CODE,
            "type == 'done'",
        ),
    ] = ""
    ends_unmarked: Annotated[
        bool,
        Field(title=gettext_noop("The stream has no closing event")),
        Shown(Group.STREAM, gettext_noop("A reply that was cut short can then go unnoticed.")),
    ] = False
    cumulative: Annotated[
        bool, Field(title=gettext_noop("Each event repeats the whole reply so far")), Shown(Group.STREAM)
    ] = False
    headers: Annotated[
        Headers,
        Field(title=gettext_noop("Headers")),
        Shown(
            Group.HEADERS,
            gettext_noop(
                "One on each line; {{session}}, {{key}}, {{var.NAME}} and {{uuid}} work here and in the "
                "address. Without {{key}} anywhere, the key is sent as a bearer token."
            ),
            SettingInput.HEADERS,
            "X-Api-Key: {{key}}",
        ),
    ] = {}
    session_header: Annotated[
        str,
        AfterValidator(_header_name),
        Field(title=gettext_noop("Header with the session id")),
        Shown(
            Group.HEADERS,
            gettext_noop("If the id comes in a header of the answer, and goes back in the same one."),
            SettingInput.CODE,
            "X-Session-Id",
        ),
    ] = ""
    before: Annotated[Before | None, Field(title=gettext_noop("Before each conversation"))] = None
    after: Annotated[After | None, Field(title=gettext_noop("After each conversation"))] = None
    message_shape: Annotated[
        Path,
        Field(title=gettext_noop("Shape of a message in the history")),
        Shown(
            Group.HISTORY,
            gettext_noop(
                "A JMESPath that reshapes each message, if role and content are not what it expects."
            ),
            SettingInput.CODE,
            "{from: role, text: content}",
        ),
    ] = ""
    tokens_in_path: Annotated[
        Path,
        Field(title=gettext_noop("Where the count of tokens sent is")),
        Shown(Group.PRICES, input=SettingInput.CODE, example="usage.input_tokens"),
    ] = ""
    tokens_out_path: Annotated[
        Path,
        Field(title=gettext_noop("Where the count of tokens received is")),
        Shown(Group.PRICES, input=SettingInput.CODE, example="usage.output_tokens"),
    ] = ""

    @property
    def stateless(self) -> bool:
        in_a_session = self.before or self.after or self.session_header
        return self.memory == Memory.HISTORY and not (in_a_session or self.side_effects)

    @property
    def shows_tool_calls(self) -> bool:
        return bool(self.tool_calls_path)

    @property
    def counts_tokens_itself(self) -> bool:
        """Whether it needs no path to the counts."""
        return False

    @property
    def turn_placeholders(self) -> set[str]:
        return placeholders(self.url, self.body, *self.headers.values())

    @property
    def placeholders(self) -> set[str]:
        around = (request.placeholders for request in (self.before, self.after) if request)
        return self.turn_placeholders.union(*around)

    @property
    def variables_needed(self) -> frozenset[str]:
        if not self.before:
            return super().variables_needed
        return super().variables_needed.difference(self.before.variables) | names_under(
            VARIABLE, self.before.placeholders
        )

    @property
    def recipients(self) -> set[tuple[str, str]]:
        urls = (self.url, *(request.url for request in (self.before, self.after) if request))
        return super().recipients | {("host", origin(url)) for url in urls}

    @model_validator(mode="after")
    def _knows_its_placeholders(self) -> Self:
        places = [("body", [self.body], _IN_A_TURN), ("url", [self.url], _ANYWHERE)]
        places.append(("headers", [*self.headers.values()], _ANYWHERE))
        for name, request in (("before", self.before), ("after", self.after)):
            # Before it has answered, only an id of our own is there.
            known = _ANYWHERE if name == "after" or self.memory == Memory.OUR_ID else ("key", "uuid")
            if request:
                places += [(f"{name}.url", [request.url], known), (f"{name}.body", [request.body], known)]
                places.append((f"{name}.headers", [*request.headers.values()], known))
        for setting, texts, known in places:
            used = placeholders(*texts).difference(known)
            if unknown := sorted(name for name in used if not name.startswith((VARIABLE, SECRET))):
                names = {
                    "name": "{{" + unknown[0] + "}}",
                    "known": ", ".join("{{" + placeholder + "}}" for placeholder in (*known, "var.NAME")),
                }
                raise SettingError(setting, _("%(name)s cannot stand here. You can use %(known)s.") % names)
        return self

    @model_validator(mode="after")
    def _carries_the_conversation(self) -> Self:
        """Otherwise each turn would seem to be the first, and the assistant would get the blame."""
        used = self.turn_placeholders
        has_id = self.memory in (Memory.OUR_ID, Memory.THEIR_ID)
        told_id = self.session_header or (self.before and self.before.session_path)
        id_in_variable = self.before and names_under(VARIABLE, used).intersection(self.before.variables)
        if not used & {"message", "messages"}:
            raise SettingError("body", _("The body needs {{message}} or {{messages}}."))
        if self.memory == Memory.HISTORY and not used & {"history", "messages"}:
            raise SettingError(
                "body", _("To carry the whole history, the body needs {{messages}} or {{history}}.")
            )
        if has_id and not ("session" in used or self.session_header or id_in_variable):
            raise SettingError("body", _("Put {{session}} into the body, a header or the address."))
        if not (has_id or told_id) and "session" in self.placeholders:
            raise SettingError(
                "memory", _("The request has {{session}}, so choose where that id comes from.")
            )
        wants_id = "session" in self.placeholders and self.memory == Memory.THEIR_ID
        if wants_id and not (self.session_path or told_id):
            setting = "before.session_path" if self.before else "session_path"
            raise SettingError(setting, _("Say where the answer has the session id."))
        return self

    @model_validator(mode="after")
    def _counts_what_it_prices(self) -> Self:
        """Otherwise every reply would be free, and no cost cap would ever be reached."""
        for setting, price in (("tokens_in_path", self.price_in), ("tokens_out_path", self.price_out)):
            if price and not (getattr(self, setting) or self.counts_tokens_itself):
                raise SettingError(
                    setting, _("A price needs the count of tokens. Say where the answer has it.")
                )
        return self
