"""Inviting people, changing what they may do, and shutting them out."""

from collections.abc import Collection

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from convlab.accounts import audit, events, links, tokens
from convlab.accounts.models import Role, SignInLink, User
from convlab.accounts.throttle import folded


class ChangeRefused(Exception):
    """The message is for the admin who asked."""


def is_taken(username: str) -> bool:
    return folded(username) in map(folded, User.objects.values_list("username", flat=True))


@transaction.atomic
def invite(username: str, name: str, roles: Collection[str], by: User) -> tuple[User, str]:
    """The new person, and the path of their link."""
    person = User.objects.create_user(username, None, name=name, **_flags(roles))
    audit.record(by, events.INVITED(person=person.username, roles=_codes(person)), person)
    return person, _link(person)


@transaction.atomic
def change(person: User, name: str, roles: Collection[str], by: User) -> None:
    if Role.ADMIN not in roles:
        _leave_an_admin(person)
    before = person.roles
    if name != person.name:
        audit.record(by, events.RENAMED(person=person.username), person)
    User.objects.filter(pk=person.pk).update(name=name, **_flags(roles))
    person.refresh_from_db()
    if person.roles != before:
        audit.record(by, events.ROLES_CHANGED(person=person.username, roles=_codes(person)), person)


@transaction.atomic
def follow_groups(person: User, followed: Collection[str], given: Collection[str]) -> None:
    """Of the followed roles, the person keeps or gets just the given ones. The last admin stays one."""
    flags = {f"is_{role}": role in given for role in followed if role != Role.VIEWER}
    if person.is_admin and flags.get("is_admin") is False:
        try:
            _leave_an_admin(person)
        except ChangeRefused:
            del flags["is_admin"]
    if flags and User.objects.filter(pk=person.pk).exclude(**flags).update(**flags):
        person.refresh_from_db()
        audit.record(person, events.SSO_ROLES(roles=_codes(person)), person)


@transaction.atomic
def reset(person: User, by: User) -> str:
    """End the person's password and sessions, and return the path of their way back in."""
    if not settings.PASSWORDS:
        raise ChangeRefused(_("Passwords are switched off. Everyone signs in with their company account."))
    if person == by:
        raise ChangeRefused(_("Change your own password under “Your account”."))
    if not person.is_active:
        raise ChangeRefused(_("Reactivate this person first."))
    person.end_sessions()
    audit.record(by, events.RESET(person=person.username), person)
    return links.new_link(person)


@transaction.atomic
def deactivate(person: User, by: User) -> None:
    """No password, link or token comes back if they are reactivated."""
    _leave_an_admin(person)
    if person == by:
        raise ChangeRefused(_("You cannot deactivate yourself. Ask another admin."))
    if User.objects.filter(pk=person.pk, is_active=True).update(is_active=False):
        person.end_sessions()
        SignInLink.objects.filter(user=person).delete()
        for token in person.tokens.filter(revoked_at=None):
            tokens.revoke(token, by)
        audit.record(by, events.DEACTIVATED(person=person.username), person)


@transaction.atomic
def reactivate(person: User, by: User) -> str:
    if not User.objects.filter(pk=person.pk, is_active=False).update(is_active=True):
        raise ChangeRefused(_("This person is already active."))
    audit.record(by, events.REACTIVATED(person=person.username), person)
    return _link(person)


def _link(person: User) -> str:
    """Empty while passwords are off: only someone on the server may then go round the provider."""
    return links.new_link(person) if settings.PASSWORDS else ""


def _leave_an_admin(leaving: User) -> None:
    # Locked, or two admins could remove each other at the same moment.
    admins = User.objects.select_for_update(no_key=True).filter(is_admin=True, is_active=True).order_by("id")
    if list(admins) == [leaving]:
        message = _("%(person)s is the last admin. Make someone else an admin first.")
        raise ChangeRefused(message % {"person": leaving})


def _flags(roles: Collection[str]) -> dict[str, bool]:
    return {f"is_{role}": role in roles for role in (Role.AUTHOR, Role.REVIEWER, Role.ADMIN)}


def _codes(person: User) -> list[str]:
    return [role.value for role in person.roles]
