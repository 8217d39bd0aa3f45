"""Which account an identity opens, if any, and with which roles."""

from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from convlab.accounts import audit, events, people
from convlab.accounts.models import SignInLink, User
from convlab.sso.config import Config
from convlab.sso.provider import Identity

_LONGEST_NAME = 150


class NotAdmitted(Exception):
    """The message is for the person who tried."""


def admit(config: Config, identity: Identity) -> User:
    roles = config.roles_of(identity.groups)
    person = _known(identity) or _by_address(identity)
    if person and not person.is_active:
        audit.record(person, events.SSO_DEACTIVATED(), person)
        raise NotAdmitted(_("Your account in convlab is deactivated. An admin can reactivate it."))
    if config.grants and not roles:
        if person and person.uses_sso:
            people.follow_groups(person, config.followed_roles, roles)  # Their tokens lose the roles too.
            audit.record(person, events.SSO_NO_GROUP(), person)
        raise NotAdmitted(_no_group(config, identity))
    if not (person or roles):
        raise NotAdmitted(_not_invited(identity))
    try:
        with transaction.atomic():
            person = _join(person, identity) if person else _create(identity)
            people.follow_groups(person, config.followed_roles, roles)
            audit.record(person, events.SSO_SIGNED_IN(), person)
    except IntegrityError:  # Two first sign-ins at once.
        raise NotAdmitted(_("Your account was changed at this very moment. Try again.")) from None
    return person


@transaction.atomic
def expect(person: User, address: str, by: User) -> None:
    """Whoever next signs in with this verified address gets the account, in place of whoever had it."""
    if any(other != person for other in _answering_to(address)):
        raise people.ChangeRefused(_("Someone else already has this address."))
    if person.uses_sso and person != by:
        person.end_sessions()
    User.objects.filter(pk=person.pk).update(sso_address=address, sso_issuer="", sso_subject="")
    audit.record(by, events.SSO_EXPECTED(person=person.username, address=address), person)


def _known(identity: Identity) -> User | None:
    return User.objects.filter(sso_issuer=identity.issuer, sso_subject=identity.subject).first()


def _answering_to(address: str) -> list[User]:
    found = User.objects.filter(Q(sso_address__iexact=address) | Q(sso_address="", username__iexact=address))
    # Only ASCII is folded: a database may take a dotless ı for an i, but that is another mailbox.
    return [
        one for one in found if (one.sso_address or one.username).encode().lower() == address.encode().lower()
    ]


def _by_address(identity: Identity) -> User | None:
    found = _answering_to(identity.address) if "@" in identity.address else []
    if not found:
        return None
    if not identity.verified:
        message = _(
            "There is an account for %(address)s, but the provider does not say that this address is "
            "verified. Verify it there, and try again."
        )
        raise NotAdmitted(message % {"address": identity.address})
    if len(found) > 1 or found[0].sso_issuer == identity.issuer:  # An address can pass to a new colleague.
        raise NotAdmitted(_taken(identity.address))
    return found[0]


def _join(person: User, identity: Identity) -> User:
    if (person.sso_issuer, person.sso_subject) != (identity.issuer, identity.subject):
        person.sso_issuer, person.sso_subject = identity.issuer, identity.subject
        person.name = person.name or identity.name[:_LONGEST_NAME]
        person.save(update_fields=["sso_issuer", "sso_subject", "name"])
        SignInLink.objects.filter(user=person).delete()  # An invitation has served its purpose.
        audit.record(person, events.SSO_JOINED(address=identity.address), person)
    return person


def _create(identity: Identity) -> User:
    username = User.normalize_username(identity.address or identity.username or identity.subject)[
        :_LONGEST_NAME
    ]
    if people.is_taken(username):
        raise NotAdmitted(_taken(username))
    person = User.objects.create_user(
        username, name=identity.name[:_LONGEST_NAME], sso_issuer=identity.issuer, sso_subject=identity.subject
    )
    audit.record(person, events.SSO_CREATED(), person)
    return person


def _taken(name: str) -> str:
    message = _(
        "The account %(name)s is not joined to your company account. If it is yours, an admin can join the "
        "two under People."
    )
    return message % {"name": name}


def _no_group(config: Config, identity: Identity) -> str:
    if identity.groups:
        return _("You are in none of the groups that may use convlab. Ask an admin which one you need.")
    message = _("The provider names no groups for you (in “%(claim)s”). Ask an admin which one you need.")
    return message % {"claim": config.groups_claim}


def _not_invited(identity: Identity) -> str:
    if not identity.address:
        return _("The provider did not tell convlab your e-mail address, so your account cannot be found.")
    return _("There is no account for %(address)s. Ask an admin to invite this address.") % {
        "address": identity.address
    }
