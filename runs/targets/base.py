"""The small interface that every protocol shares."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Protocol

from pydantic import ConfigDict, Field

from cases.i18n import gettext_noop
from cases.reasons import Reason
from cases.transcript import Exchange, Reply, Usage
from cases.values import Value
from runs.targets.access import Certificates, OAuth, Proxy
from runs.targets.fields import Address, Group, SettingInput, Shown
from runs.targets.template import SECRET, VARIABLE, names_under

Pace = Callable[[], Awaitable[None]]
"""Awaited before every request, retries included; returns when the request may go."""

# The first release recorded these even at their defaults, and a snapshot's digest is made of the record.
_ALWAYS_RECORDED = {
    *("protocol", "url", "timeout", "retries", "price_in", "price_out", "headers"),
    *("model", "system_prompt", "params", "tools"),
    *("memory", "body", "reply_path", "session_path", "tool_calls_path", "end_path", "ends_unmarked"),
    *("cumulative", "message_shape", "tokens_in_path", "tokens_out_path"),
}


class TargetError(Exception):
    """The target gave no usable reply. The reason never holds a secret."""

    def __init__(self, reason: Reason, *, down: bool = False) -> None:
        super().__init__(reason.code)
        self.reason = reason
        self.down = down  # No other conversation will fare better: a bad key, a spent quota, nobody there.
        self.usage = Usage()  # An unusable reply is paid for all the same.

    def __str__(self) -> str:
        return str(self.reason)


class Settings(Value):
    """What a run records about its target. Each protocol adds its own fields, and none is a secret."""

    model_config = ConfigDict(hide_input_in_errors=True)  # Someone may have put a key in the wrong place.

    label: ClassVar[str]  # The protocol in plain words, marked with gettext_noop.
    help: ClassVar[str]  # When to choose it, marked likewise.
    takes_instructions: ClassVar[bool] = False  # Whether its client is also a Model.

    protocol: str
    url: Address
    timeout: Annotated[
        float,
        Field(gt=0, le=3600, title=gettext_noop("Time-out in seconds")),
        Shown(Group.LIMITS, gettext_noop("How long one request may take.")),
    ] = 60
    retries: Annotated[
        int,
        Field(ge=0, le=10, title=gettext_noop("Retries")),
        Shown(Group.LIMITS, gettext_noop("After a time-out, a lost connection or a busy server.")),
    ] = 3
    price_in: Annotated[
        float,
        Field(ge=0, allow_inf_nan=False, title=gettext_noop("Price of a million tokens sent")),
        Shown(Group.PRICES),
    ] = 0
    price_out: Annotated[
        float,
        Field(ge=0, allow_inf_nan=False, title=gettext_noop("Price of a million tokens received")),
        Shown(Group.PRICES),
    ] = 0
    side_effects: Annotated[
        bool,
        Field(title=gettext_noop("It really does things, such as cancelling orders")),
        Shown(
            Group.LIMITS,
            gettext_noop(
                "A message that may have arrived is then never sent again, and diagnoses and simulations "
                "ask before they start."
            ),
        ),
    ] = False
    oauth: Annotated[OAuth | None, Field(title=gettext_noop("OAuth"))] = None
    proxy: Annotated[
        Proxy,
        Field(title=gettext_noop("Proxy")),
        Shown(
            Group.NETWORK,
            gettext_noop("All of this target's requests go through it."),
            example="http://proxy.example.com:3128",
        ),
    ] = ""
    ca_certificate: Annotated[
        Certificates,
        Field(title=gettext_noop("Certificate of a private authority")),
        Shown(
            Group.NETWORK,
            gettext_noop(
                "If your company signed the server's certificate itself. Paste the PEM file's text."
            ),
            SettingInput.TEMPLATE,
            "-----BEGIN CERTIFICATE-----",
        ),
    ] = ""
    client_certificate: Annotated[
        Certificates,
        Field(title=gettext_noop("Client certificate")),
        Shown(
            Group.NETWORK,
            gettext_noop("If the server wants one from convlab. Paste the PEM file's text."),
            SettingInput.TEMPLATE,
            "-----BEGIN CERTIFICATE-----",
        ),
    ] = ""

    @property
    def stateless(self) -> bool:
        """Whether a request leaves nothing behind, so that it can be repeated and a conversation resumed."""
        return not self.side_effects

    @property
    def placeholders(self) -> set[str]:
        """The names in double braces, in any of its requests."""
        return set()

    @property
    def variables_needed(self) -> frozenset[str]:
        """The variables that every case must define."""
        return names_under(VARIABLE, self.placeholders)

    @property
    def secrets_needed(self) -> frozenset[str]:
        return names_under(SECRET, self.placeholders)

    @property
    def recipients(self) -> set[tuple[str, str]]:
        """Who gets to see its secrets. A stored secret goes to no one that it was not entered for."""
        named = {"url": self.url, "proxy": self.proxy, "oauth": self.oauth.token_url if self.oauth else ""}
        return {(setting, address) for setting, address in named.items() if address}

    @property
    def has_prices(self) -> bool:
        return bool(self.price_in or self.price_out)

    @property
    def shows_tool_calls(self) -> bool:
        """Whether it is set up so that a tool call would be seen."""
        return False

    def recorded(self) -> dict[str, Any]:
        """What a run keeps of it. A setting that a release adds changes nothing until it is used."""
        return self.model_dump(mode="json", include=_ALWAYS_RECORDED.union(self.dump()))

    def usage(self, tokens_in: object, tokens_out: object, total: object = None) -> Usage:
        """What a request cost, from the counts that the server gave, whatever they are."""
        counts = (tokens_in, tokens_out, total)
        sent, received, both = (n if type(n) is int and 0 < n < 2**31 else 0 for n in counts)
        received = max(received, both - sent)  # Some servers count thinking only in the total.
        cost = (sent * self.price_in + received * self.price_out) / 1e6
        return Usage(tokens_in=sent, tokens_out=received, cost=cost)


class Secrets(Value):
    model_config = ConfigDict(hide_input_in_errors=True)

    key: Annotated[str, Field(repr=False)] = ""
    headers: Annotated[dict[str, str], Field(repr=False)] = {}
    values: Annotated[dict[str, str], Field(repr=False)] = {}  # For {{secret.NAME}}.
    client_secret: Annotated[str, Field(repr=False)] = ""  # For OAuth.
    client_key: Annotated[str, Field(repr=False)] = ""  # The client certificate's private key.
    proxy_login: Annotated[str, Field(repr=False)] = ""  # "user:password"


class Session(Protocol):
    """One conversation with a target."""

    async def send(self, history: Sequence[Exchange], user: str, tool_results: Mapping[str, str]) -> Reply:
        """The reply to one more user message, or a TargetError."""


class ClientSession(Session, Protocol):
    """A session as a client hands it out, with a beginning and an end."""

    variables: dict[str, str]  # Those that it was given, and once it is open those that the server added.
    warning: Reason | None  # Why it could not be closed.

    async def open(self) -> None:
        """Do what comes before the first message. If that fails, `send` raises the error."""

    async def close(self) -> None:
        """Do what comes after the last. It goes on when the caller is cancelled."""


class Client(Protocol):
    """An open target, shared by all the conversations on one event loop."""

    def session(self, variables: Mapping[str, str] | None = None) -> ClientSession: ...

    async def close(self) -> None:
        """Returns once every session is closed too."""


class Model(Protocol):
    """A target that takes our own instructions, as the judge and the simulated user must."""

    async def complete(
        self,
        messages: Sequence[Mapping[str, str]],
        *,
        schema: Mapping[str, Any] | None = None,
        params: Mapping[str, Any] | None = None,
    ) -> Reply:
        """One answer, or a TargetError. A server that refuses the schema or a parameter is asked without."""

    async def close(self) -> None: ...
