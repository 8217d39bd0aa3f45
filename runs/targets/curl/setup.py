"""From pasted calls to a target's settings and secrets."""

import json
from base64 import b64decode
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from cases.i18n import gettext as _
from cases.values import texts_in
from runs.targets.base import Secrets
from runs.targets.curl.blanks import BLANK, is_blank
from runs.targets.curl.calls import Call
from runs.targets.curl.known import Kind, best_kind
from runs.targets.curl.messages import find_history, find_message, last_said, put
from runs.targets.curl.roles import Role, by_role
from runs.targets.curl.samples import SESSION, Samples
from runs.targets.data import dumps
from runs.targets.http.settings import Memory
from runs.targets.template import SECRET

_TOKEN_PARAMETERS = ("grant_type", "client_id", "client_secret", "scope", "audience")


@dataclass(repr=False)
class Setup:
    """What the calls say. A nested setting is named like `before.url`, and none is validated yet."""

    kind: Kind = field(default_factory=dict)  # Known once a message is among the calls.
    settings: dict[str, Any] = field(default_factory=dict)
    secrets: Secrets = field(default_factory=Secrets)
    calls: dict[Role, str] = field(default_factory=dict)  # Each as its method and path.
    message: str = ""  # The sample's, to try the target with.
    variables: dict[str, str] = field(default_factory=dict)  # Likewise.
    to_do: list[str] = field(default_factory=list)


def set_up(calls: Sequence[Call]) -> Setup:
    """Raises a ValueError for a call that convlab could not send."""
    roles, setup = by_role(calls), Setup()
    samples = Samples(has_oauth=Role.TOKEN in roles)
    client_secret = _token(roles[Role.TOKEN], setup) if Role.TOKEN in roles else ""
    for role in (Role.MESSAGE, Role.AFTER, Role.BEFORE):  # The message names the session most plainly.
        if call := roles.get(role):
            _require_json(call, role)
            _request(call, role, samples, setup)
    if message := roles.get(Role.MESSAGE):
        _message(message, roles, samples, setup)
        first = next(call for call in calls if call.url == message.url)
        setup.settings["memory"] = _memory(setup.settings, samples, opens_with_id=first.json == message.json)
        setup.kind, setup.settings = best_kind(message, setup.settings)
    setup.calls = {role: setup.calls[role] for role in roles}
    proxy_login = _network(list(roles.values()), setup)
    given = {name: value for name, value in samples.secrets.items() if not is_blank(value)}
    setup.secrets = Secrets(
        key=given.get("key", ""),
        values={name.removeprefix(SECRET): value for name, value in given.items() if name != "key"},
        headers=samples.secret_headers,
        client_secret=client_secret,
        proxy_login=proxy_login,
    )
    if not all(text.isprintable() for text in texts_in(setup.secrets.dump())):
        raise ValueError(_("The key holds a character that keys do not have. Copy it again."))
    setup.variables = samples.variables
    setup.to_do += _left_open(roles, samples)
    used = {(call.method, call.url) for call in roles.values()}
    if unused := [call.steps[-1] for call in calls if call.steps and (call.method, call.url) not in used]:
        # Not a step that holds digits, which may be a secret.
        names = ", ".join(dict.fromkeys(f"/{step}" if step.isalpha() else "/…" for step in unused[:8]))
        setup.to_do.append(_("Other commands were not used: %(names)s.") % {"names": names})
    return setup


def _token(call: Call, setup: Setup) -> str:
    sent = {name: str(value) for name, value in call.parameters.items()}
    if sent.get("grant_type", "client_credentials") != "client_credentials":
        raise ValueError(
            _("This token call signs a person in. convlab needs one with the grant type client_credentials.")
        )
    login = call.login
    with suppress(ValueError):
        login = login or unquote(
            b64decode(call.header("authorization")[len("Basic ") :], validate=True).decode()
        )
    client_id, _colon, secret = login.partition(":")
    client_id, secret = sent.get("client_id", client_id), sent.get("client_secret", secret)
    url = call.url.partition("?")[0]
    setup.calls[Role.TOKEN] = _outline(call.method, url)
    if further := [name for name in sent if name not in _TOKEN_PARAMETERS]:
        said = _("convlab asks for the token without %(names)s. The test shows whether that works.")
        setup.to_do.append(said % {"names": ", ".join(further)})
    setup.settings |= {
        "oauth.token_url": url,
        "oauth.client_id": "" if is_blank(client_id) else client_id,
        "oauth.scope": sent.get("scope", ""),
        "oauth.audience": sent.get("audience", ""),
    }
    if not secret or is_blank(secret):
        setup.to_do.append(
            _("The example has no real client secret. Enter yours under “Sign-in with OAuth”.")
        )
        return ""
    return secret


def _require_json(call: Call, role: Role) -> None:
    if call.files and not call.data and role == Role.MESSAGE:
        raise ValueError(
            _("The command takes its body from a file, and convlab opens no file. Put the text in its place.")
        )
    if role == Role.MESSAGE and not (call.method == "POST" and call.data):
        raise ValueError(
            _("None of this sends a message: convlab needs a POST with the message in its body.")
        )
    if call.data and call.json is None:
        if call.data.lstrip()[:1] in ("{", "["):
            raise ValueError(_("The command’s body is not valid JSON. Copy the whole command again."))
        raise ValueError(_("The command sends a form or plain text, and convlab can only send JSON."))


def _request(call: Call, role: Role, samples: Samples, setup: Setup) -> None:
    samples.opening = role == Role.BEFORE
    headers, url = samples.headers(call), samples.address(call)
    setup.calls[role] = _outline(call.method, url)
    if role == Role.MESSAGE:
        setup.settings |= {"url": url, "headers": headers}
        return
    inherited = {name.lower(): value for name, value in setup.settings.get("headers", {}).items()}
    setup.settings |= {
        f"{role}.url": url,
        f"{role}.method": call.method,
        f"{role}.body": _written(samples.body(call.json)) if call.data else "",
        f"{role}.headers": {
            name: text for name, text in headers.items() if inherited.get(name.lower()) != text
        },
    }


def _message(call: Call, roles: dict[Role, Call], samples: Samples, setup: Setup) -> None:
    body = call.json
    history = find_history(body)
    said = find_message(body, outside=history.place if history else None)
    in_list = history and last_said(history)
    if said and (said.sure or not in_list):
        put(body, said.place, "{{message}}")
        if history:
            put(body, history.place, _joined(history.instructions, "{{history}}"))
            setup.settings["message_shape"] = history.shape
    elif history and in_list:
        said = in_list
        # A server that holds the conversation would get each turn twice.
        if not history.has_replies and (Role.BEFORE in roles or SESSION in setup.settings["url"]):
            put(history.turns[-1], said.place, "{{message}}")
        else:
            put(body, history.place, _joined(history.instructions, "{{messages}}"))
            setup.settings["message_shape"] = history.shape
    else:
        setup.to_do.append(_("The user’s message was not found. Put {{message}} into the body in its place."))
    setup.message = "" if not said or is_blank(said.text) else said.text
    setup.settings["body"] = _written(samples.body(body))


def _memory(settings: dict[str, Any], samples: Samples, *, opens_with_id: bool) -> Memory:
    def names_session(*names: str) -> bool:
        return SESSION in dumps([settings.get(name) for name in names])

    whole_history = "{{messages}}" in settings["body"] or "{{history}}" in settings["body"]
    if not names_session("url", "body", "headers", "after.url", "after.body", "after.headers"):
        return Memory.HISTORY if whole_history else Memory.COOKIE
    if "before.url" in settings:
        return (
            Memory.OUR_ID if names_session("before.url", "before.body", "before.headers") else Memory.THEIR_ID
        )
    return Memory.OUR_ID if samples.session and (opens_with_id or names_session("url")) else Memory.THEIR_ID


def _network(calls: list[Call], setup: Setup) -> str:
    """Sets the proxy, and returns its login."""
    for call in calls:
        if call.proxy:
            scheme, _slashes, rest = call.proxy.rpartition("://")
            login, _at, host = rest.rpartition("@")
            setup.settings["proxy"] = f"{scheme or 'http'}://{host}"
            return call.proxy_login or unquote(login)
    return ""


def _left_open(roles: dict[Role, Call], samples: Samples) -> list[str]:
    calls, to_do = roles.values(), []
    if Role.MESSAGE not in roles:
        to_do.append(_("The call that sends a message was not among these. You can paste it next."))
    if any(BLANK.search(call.url.split("://")[-1].partition("/")[0]) for call in calls):
        to_do.append(_("The example leaves the server’s name open. Write it into each address."))
    if samples.unnamed:
        said = _("The example leaves %(names)s open. Write what is the same for every case into the form.")
        to_do.append(said % {"names": ", ".join(samples.unnamed)})
    for name, value in samples.secrets.items():
        if is_blank(value) and name == "key":
            to_do.append(_("The example has no real key. Enter yours under “Key”."))
        elif is_blank(value):
            said = _(
                "The example has no real value for %(name)s. Enter it under “Headers and secret values”."
            )
            to_do.append(said % {"name": name.removeprefix(SECRET)})
    if any(is_blank(call.login.partition(":")[2]) for role, call in roles.items() if role != Role.TOKEN):
        to_do.append(_("The example has no real password. Put yours into the command, and paste it again."))
    if samples.secrets.get("key", "").startswith("eyJ"):
        to_do.append(_("The key is a token that will probably expire. Paste the call that fetches it, too."))
    if files := dict.fromkeys(name for call in calls for name in call.files):
        said = _("convlab opens no file, so it has not read %(names)s. Paste what is needed into the form.")
        to_do.append(said % {"names": ", ".join(files)})
    if any(call.insecure for call in calls):
        to_do.append(
            _(
                "convlab always checks the server’s certificate. "
                "A private authority goes under “Proxy and certificates”."
            )
        )
    return to_do


def _outline(method: str, url: str) -> str:
    return f"{method} /{url.partition('?')[0].split('://')[-1].partition('/')[2]}"


def _joined(instructions: list[Any], placeholder: str) -> Any:
    return [*instructions, placeholder] if instructions else placeholder


def _written(body: Any) -> str:
    return json.dumps(body, indent=2, ensure_ascii=False)
