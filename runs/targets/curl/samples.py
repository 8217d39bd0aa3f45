"""Turning the values in sample requests into placeholders, and taking the secrets out of them."""

import re
from base64 import b64encode
from typing import Any
from urllib.parse import unquote, unquote_plus

from runs.targets.curl.blanks import BLANK, is_an_id, is_blank, snake_case
from runs.targets.curl.calls import Call
from runs.targets.curl.messages import name_at, put, walk
from runs.targets.curl.roles import CONVERSATIONS
from runs.targets.fields import gives_away
from runs.targets.template import SECRET, VARIABLE

SESSION = "{{session}}"
SESSION_NAME = re.compile(
    r"(\w+_)?(session|conversation|conv|thread|chat|dialog|dialogue|context|sitzung)s?_?(id|uuid|key|ref)"
    r"|(\w+_)?session(_token)?|conversation|thread|sid|sender(_id)?"
)
_WHO = re.compile(
    r"(customer|kunde|account|member|subscriber|patient|employee|contract|order|tariff|tarif)"
    r"(?:n|s)?_?(?:id|number|no|nr|nummer|ref)?|(user)s?_?id"
)
_EACH_TIME = re.compile(
    r"(\w+_)?(message|msg|request|run|trace|correlation|event|turn)s?_?id|idempotency_key|nonce|guid|random_uuid"
)
_SECRET_NAME = re.compile(
    r"(^|_)(auth|authorization|apikey|key|token|secret|password|passwd|passwort|credentials?|signature|sig|jwt"
    r"|[cx]srf\w*)$"
)
_SECRET_VALUE = re.compile(r"eyJ[\w-]{8,}\.[\w-]+\.[\w-]*|(sk|pk|app|ghp|xox\w)[-_][\w-]{16,}|Bearer \S+")
_UUID = re.compile(r"[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}", re.IGNORECASE)
# What a browser or cURL adds by itself, or convlab does.
_AUTOMATIC = re.compile(
    r"sec-.*|accept-encoding|user-agent|priority|pragma|cache-control|connection|content-(length|type)|host|te"
    r"|dnt|authority|transfer-encoding|postman-token|trace(parent|state)|sentry-trace|baggage|if-.*|alt-used"
    r"|upgrade-insecure-requests|proxy-.*"
)


class Samples:
    """Reads the calls of one assistant, so that a value gets the same placeholder in each of them."""

    def __init__(self, *, has_oauth: bool) -> None:
        self.variables: dict[str, str] = {}  # With the sample's value, or none for a blank.
        self.secrets: dict[str, str] = {}  # By placeholder; likewise.
        self.secret_headers: dict[str, str] = {}
        self.session: str | None = None  # The sample's id, which is empty where the server is to give one.
        self.opening = False  # Whether the call that is being read opens the session.
        self.unnamed: list[
            str
        ] = []  # Blanks that became variables, though they may be the same for all cases.
        self._has_oauth = has_oauth

    def headers(self, call: Call) -> dict[str, str]:
        """Read these first: a bearer token can only be the key."""
        headers = {}
        if call.login:
            self.secret_headers["Authorization"] = "Basic " + b64encode(call.login.encode()).decode()
        for name, value in sorted(call.headers.items(), key=lambda item: item[0].lower() != "authorization"):
            lower = name.lower()
            scheme, _space, credentials = value.partition(" ")
            if _AUTOMATIC.fullmatch(lower) or (lower == "accept" and "*/*" in value):
                continue
            if lower == "authorization" and self._has_oauth:
                continue
            if lower == "authorization" and credentials:
                if (kept := f"{scheme} {self._secret('token', credentials)}").lower() != "bearer {{key}}":
                    headers[name] = kept
            elif lower == "cookie":
                self.secret_headers[name] = value
            elif lower == "referer":  # The page's own address may name the conversation, or hold a key.
                headers[name] = "/".join(value.partition("?")[0].split("/")[:3]) + "/"
            else:
                headers[name] = self._value(name, value)
        return headers

    def address(self, call: Call) -> str:
        path, mark, query = call.url.partition("?")
        scheme, slashes, rest = path.rpartition("://")
        host, *steps = rest.split("/")
        steps = [self._step(before, step) for before, step in zip(["", *steps], steps, strict=False)]
        pairs = [self._parameter(*pair.partition("=")) for pair in query.split("&")]
        return scheme + slashes + "/".join([host, *steps]) + mark + "&".join(pairs)

    def body(self, body: Any) -> Any:
        """Changes the body in place."""
        for place, value in list(walk(body)):
            if not place or not (value is None or type(value) in (str, int)):
                continue
            name = name_at(place)
            if name == "id" and len(place) > 1:
                name = f"{name_at(place[:-1])}_id"
            if value is None and not SESSION_NAME.fullmatch(name):
                continue
            text = "" if value is None else str(value)
            if (kept := self._value(name, text)) != text:
                put(body, place, kept)
        return body

    def _step(self, before: str, step: str) -> str:
        """A step of the path is named by the one before it, as in /customers/17/sessions/4."""
        text, colon, action = unquote(step).partition(":") if step[:1] != ":" else (f"<{step[1:]}>", "", "")
        collection = snake_case(before)
        if is_an_id(text) and (CONVERSATIONS.fullmatch(collection) or _WHO.fullmatch(f"{collection}_id")):
            kept = self._value(f"{collection}_id", text)
        else:
            kept = self._value("", text)
        return step if kept == text else kept + colon + action

    def _parameter(self, name: str, equals: str, written: str) -> str:
        value = unquote_plus(written)
        # Azure Functions calls its key "code".
        kept = self._secret(name, value) if name == "code" and len(value) > 20 else self._value(name, value)
        return name + equals + (written if kept == value else kept)

    def _value(self, given_name: str, value: str) -> str:
        if value in ("{{message}}", "{{messages}}", "{{history}}"):
            return value
        name = snake_case(given_name)
        names = [name, snake_case(value)] if BLANK.fullmatch(value) else [name]
        is_session = any(map(SESSION_NAME.fullmatch, names)) and value.lower() not in ("user", "human")
        differs = bool(self.session and value and value != self.session)
        if is_session and differs and self.opening:  # A reference of the caller's own.
            return "{{uuid}}"
        if is_session and (is_blank(value) or not differs):
            self.session = self.session or value
            return SESSION
        if value == self.session and (len(value) > 3 or name == "id") and value:
            return SESSION
        if any(map(_EACH_TIME.fullmatch, names)) or (name == "id" and _UUID.fullmatch(value)):
            return "{{uuid}}"
        if not value:
            return value
        secret = any(map(_SECRET_NAME.search, names)) or _SECRET_VALUE.fullmatch(value)
        if secret or gives_away(given_name, value) or (len(value) > 7 and value in self.secrets.values()):
            return self._secret(name or "token", value)
        return self._variable(names, value)

    def _variable(self, names: list[str], value: str) -> str:
        known = [name for name, sample in self.variables.items() if sample == value and len(value) > 3]
        who = [found[1] or found[2] for name in names if (found := _WHO.fullmatch(name))]
        blank = names[1:]
        if not (name := next(iter(known + who + blank), "")):
            return value
        if not (known or who or name in self.variables):
            self.unnamed.append(name)
        self.variables[name] = self.variables.get(name) or ("" if blank else value)
        return "{{" + VARIABLE + name + "}}"

    def _secret(self, name: str, value: str) -> str:
        """The first is the key, and each further one a secret value with a name."""
        same = [placeholder for placeholder, sample in self.secrets.items() if sample == value]
        placeholder = same[0] if same else SECRET + snake_case(name) if self.secrets else "key"
        self.secrets.setdefault(placeholder, value)
        return "{{" + placeholder + "}}"
