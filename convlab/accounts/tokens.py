"""Tokens for the API. Only their hashes are stored."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _
from ninja.errors import HttpError
from ninja.security import HttpBearer

from cases.i18n import gettext_noop
from cases.reasons import define
from convlab.accounts import audit
from convlab.accounts.links import digest
from convlab.accounts.models import Role, Token, User

_CREATED = define("token.created", gettext_noop("Created the API token %(name)s"))
_REVOKED = define("token.revoked", gettext_noop("Revoked the API token %(name)s"))

_PREFIX = "convlab_"  # So that people and secret scanners can tell what it is.
_NOTE_USE_EVERY = timedelta(minutes=1)  # A pipeline polls, and each poll should not be a write.


@transaction.atomic
def create(owner: User, name: str, role: str) -> str:
    """The new token's secret, which cannot be had again."""
    secret = _PREFIX + secrets.token_urlsafe(32)
    token = Token.objects.create(owner=owner, name=name, role=role, digest=digest(secret), ending=secret[-4:])
    audit.record(owner, _CREATED(name=name), token)
    return secret


@transaction.atomic
def revoke(token: Token, by: User) -> None:
    if Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now()):
        audit.record(by, _REVOKED(name=token.name), token)


def works(token: Token) -> bool:
    """A token never allows more than its owner may do today."""
    return token.revoked_at is None and token.owner.has_role(Role(token.role))


class TokenAuth(HttpBearer):
    """Lets in tokens with one of these roles, or any token if none is named. Sessions do not count."""

    def __init__(self, *roles: Role) -> None:
        super().__init__()
        self._roles = roles

    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        found = Token.objects.select_related("owner").filter(digest=digest(token)).first()
        if not (found and works(found)):
            return None
        now = timezone.now()
        if not found.used_at or now - found.used_at > _NOTE_USE_EVERY:
            Token.objects.filter(pk=found.pk).update(used_at=now)
        if self._roles and found.role not in self._roles:
            message = _("This needs a token with one of these roles: %(roles)s.")
            raise HttpError(403, message % {"roles": ", ".join(str(role.label) for role in self._roles)})
        request.user = found.owner
        return found
