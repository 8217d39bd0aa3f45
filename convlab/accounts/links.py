"""One-time sign-in links: for the first admin, for invitations and for forgotten passwords."""

import hashlib
import secrets
from datetime import timedelta

from axes.utils import reset as reset_lockouts
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from convlab.accounts import audit, events
from convlab.accounts.models import SignInLink, User
from convlab.accounts.throttle import folded

LIFETIME = timedelta(days=3)


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


@transaction.atomic
def new_link(user: User) -> str:
    """The path of a fresh link. It replaces the person's earlier ones."""
    token = secrets.token_urlsafe(24)
    SignInLink.objects.filter(user=user).delete()
    SignInLink.objects.create(user=user, digest=digest(token), expires_at=timezone.now() + LIFETIME)
    return reverse("sign_in_link", args=[token])


def find_link(token: str) -> SignInLink | None:
    valid = SignInLink.objects.filter(expires_at__gt=timezone.now(), user__is_active=True)
    return valid.select_related("user").filter(digest=digest(token)).first()


@transaction.atomic
def spend(link: SignInLink) -> bool:
    """The link takes the place of the person's password. False if another request was quicker."""
    deleted, _ = SignInLink.objects.filter(pk=link.pk).delete()
    if deleted:
        link.user.end_sessions()
        reset_lockouts(username=folded(link.user.username))
        audit.record(link.user, events.USED_LINK(), link.user)
    return deleted > 0


def is_first_admin(user: User) -> bool:
    return user.is_admin and not any(admin.can_sign_in for admin in _admins())


def _admins() -> list[User]:
    return list(User.objects.filter(is_admin=True, is_active=True).order_by("id"))


def first_admin_link() -> str | None:
    """A way in for as long as no admin has a password or single sign-on."""
    admins = _admins()
    if any(admin.can_sign_in for admin in admins):
        return None
    if not admins and User.objects.filter(username__iexact="admin").exists():
        return None
    return new_link(admins[0] if admins else User.objects.create_superuser("admin"))
