"""The authorization code flow with PKCE. Authlib writes and checks the messages; the one exit sends them."""

import re
import secrets
from base64 import b64encode
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from urllib.parse import quote_plus

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import OpenIDMixin
from authlib.oauth2.rfc6749.parameters import prepare_grant_uri, prepare_token_request
from authlib.oauth2.rfc7636 import create_s256_code_challenge
from django.utils.translation import gettext as _

from convlab.sso.config import DISCOVERY, Config, is_secure
from runs.targets.base import Secrets
from runs.targets.data import loads
from runs.targets.failures import Failure, complaint
from runs.targets.outgoing import Outgoing

_TIMEOUT = 8  # Seconds. A person and one of the server's threads wait for it.
_ENDPOINTS = ("authorization_endpoint", "token_endpoint", "jwks_uri")
_VERIFIED = ("email_verified", "xms_edov")  # The second is Entra ID's.

Json = dict[str, Any]


class ProviderError(Exception):
    """The provider is down, or it and convlab are not set up for each other. The message holds no secret."""


class _ClientRefused(ProviderError):
    pass


@dataclass(frozen=True)
class Attempt:
    """What the session keeps while the person is at the provider."""

    redirect_uri: str
    next: str
    state: str = field(default_factory=secrets.token_urlsafe)
    nonce: str = field(default_factory=secrets.token_urlsafe)
    verifier: str = field(default_factory=secrets.token_urlsafe, repr=False)


@dataclass(frozen=True)
class Identity:
    """Who the provider says that somebody is."""

    issuer: str
    subject: str
    address: str = ""
    verified: bool = False
    username: str = ""
    name: str = ""
    groups: tuple[str, ...] = ()


async def authorization_url(config: Config, attempt: Attempt) -> str:
    # Nothing is cached, so a provider that is down gets our page and not the browser's.
    async with Outgoing() as outgoing:
        metadata = await _discover(outgoing, config)
    return prepare_grant_uri(
        metadata["authorization_endpoint"],
        config.client_id,
        "code",
        attempt.redirect_uri,
        config.scopes,
        attempt.state,
        nonce=attempt.nonce,
        code_challenge=create_s256_code_challenge(attempt.verifier),
        code_challenge_method="S256",
    )


async def identify(config: Config, attempt: Attempt, code: str) -> Identity:
    async with Outgoing(Secrets(client_secret=config.client_secret, key=code)) as outgoing:
        metadata = await _discover(outgoing, config)
        tokens = await _redeem(outgoing, config, metadata, attempt, code)
        keys = await _fetch(outgoing, metadata["jwks_uri"])
        claims = _Verifier(config.client_id, metadata, keys).claims(tokens, attempt.nonce)
        wanted = {"email", "email_verified", *([config.groups_claim] if config.grants else [])}
        if wanted - claims.keys() and metadata.get("userinfo_endpoint"):
            claims = await _with_userinfo(outgoing, metadata, tokens, claims)
    groups = claims.get(config.groups_claim)
    return Identity(
        issuer=config.issuer,
        subject=claims["sub"],
        address=_text(claims.get("email")),
        # Cognito sends a text.
        verified=claims.get("email_verified", claims.get("xms_edov")) in (True, "true"),
        username=_text(claims.get("preferred_username")),
        name=_text(claims.get("name")),
        groups=tuple(filter(None, map(_text, groups if isinstance(groups, list) else [groups]))),
    )


class _Verifier(OpenIDMixin):
    """Authlib's checks of an ID token, on documents that are fetched already."""

    def __init__(self, client_id: str, metadata: Json, keys: Json) -> None:
        self.client_id, self._metadata, self._keys = client_id, metadata, keys

    def load_server_metadata(self) -> Json:
        return self._metadata

    def fetch_jwk_set(self, force: bool = False) -> Any:
        return self._keys

    def claims(self, tokens: Json, nonce: str) -> Json:
        try:
            claims = dict(self.parse_id_token(tokens, nonce) or {})
        except AuthlibBaseError as error:
            cause = str(error)
        except (ValueError, TypeError, KeyError) as error:  # A token or keys of the wrong shape.
            cause = type(error).__name__
        else:
            if claims.get("sub") and claims["sub"] == _text(claims["sub"]):
                return claims
            cause = "sub"
        message = _("The provider's ID token is not valid (%(cause)s). Check the client id and both clocks.")
        raise ProviderError(message % {"cause": cause})


async def _discover(outgoing: Outgoing, config: Config) -> Json:
    metadata = await _fetch(outgoing, config.issuer + DISCOVERY)
    if (issuer := _text(metadata.get("issuer"))).rstrip("/") != config.issuer:
        message = _("The provider calls itself “%(theirs)s”, but CONVLAB_OIDC_ISSUER is “%(ours)s”.")
        raise ProviderError(message % {"theirs": outgoing.redactor.excerpt(issuer), "ours": config.issuer})
    for name in (*_ENDPOINTS, *filter(metadata.get, ["userinfo_endpoint"])):
        if not is_secure(_text(metadata.get(name))):
            raise ProviderError(_("The provider names no https address as its %(name)s.") % {"name": name})
    return metadata


async def _redeem(outgoing: Outgoing, config: Config, metadata: Json, attempt: Attempt, code: str) -> Json:
    url, form = metadata["token_endpoint"], {"Content-Type": "application/x-www-form-urlencoded"}
    body = partial(
        prepare_token_request,
        "authorization_code",
        "",
        attempt.redirect_uri,
        code=code,
        code_verifier=attempt.verifier,
    )
    login = b64encode(f"{quote_plus(config.client_id)}:{quote_plus(config.client_secret)}".encode()).decode()
    outgoing.redactor.learn(login)
    try:
        tokens = await _fetch(outgoing, url, body().encode(), form | {"Authorization": f"Basic {login}"})
    except _ClientRefused as first:
        # A client may be registered to log in in the body, and only trying tells.
        try:
            with_login = body(client_id=config.client_id, client_secret=config.client_secret)
            tokens = await _fetch(outgoing, url, with_login.encode(), form)
        except _ClientRefused:
            raise first from None
    if not (_text(tokens.get("id_token")) and _text(tokens.get("access_token"))):
        raise ProviderError(_("The provider sent no ID token. Check that the client uses OpenID Connect."))
    outgoing.redactor.learn(tokens["access_token"])
    return tokens


async def _with_userinfo(outgoing: Outgoing, metadata: Json, tokens: Json, claims: Json) -> Json:
    bearer = {"Authorization": f"Bearer {tokens['access_token']}"}
    more = await _fetch(outgoing, metadata["userinfo_endpoint"], headers=bearer)
    if more.get("sub") != claims["sub"]:
        raise ProviderError(_("The provider's answers are about two different people."))
    # Being verified is said of one address, and must not pass to another.
    if "email" in claims and more.get("email") != claims["email"]:
        return {name: value for name, value in more.items() if name not in _VERIFIED} | claims
    if "email" not in claims:
        return more | {name: value for name, value in claims.items() if name not in _VERIFIED}
    return more | claims


async def _fetch(
    outgoing: Outgoing, url: str, body: bytes | None = None, headers: dict[str, str] | None = None
) -> Json:
    headers = {"Accept": "application/json", **(headers or {})}
    try:
        answer = await outgoing.request(
            "POST" if body else "GET", url, body, headers=headers, timeout=_TIMEOUT
        )
        if isinstance(document := loads(answer.text), dict):
            return document
    except Failure as failure:
        if body and failure.answer and failure.answer.status in (400, 401):
            message = _("The provider refused convlab's request (%(cause)s). Check the client id and secret.")
            cause = outgoing.redactor.excerpt(complaint(failure.answer.text))
            raise _ClientRefused(message % {"cause": cause or failure.answer.status}) from None
        raise ProviderError(f"{url}: {failure.reason}") from None
    except ValueError:
        pass
    raise ProviderError(_("%(url)s does not answer as an OpenID Connect provider would.") % {"url": url})


def _text(value: object) -> str:
    """A claim may hold anything, also what no database stores."""
    return value if isinstance(value, str) and not re.search("[\0\ud800-\udfff]", value) else ""
