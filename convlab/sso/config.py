"""The CONVLAB_OIDC_ variables. The settings import this, so it needs no app and no library."""

from collections.abc import Collection
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from convlab import environment

DISCOVERY = "/.well-known/openid-configuration"
_EVERYONE = "*"
_ROLES = ("viewer", "author", "reviewer", "admin")


@dataclass(frozen=True)
class Config:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    scopes: str = "openid email profile"
    groups_claim: str = "groups"
    grants: tuple[tuple[str, str], ...] = ()  # Each a role, and a group that has it.

    @property
    def followed_roles(self) -> set[str]:
        return {role for role, _ in self.grants}

    def roles_of(self, groups: Collection[str]) -> set[str]:
        return {role for role, group in self.grants if group == _EVERYONE or group in groups}


def from_environment() -> Config | None:
    names = ("CONVLAB_OIDC_ISSUER", "CONVLAB_OIDC_CLIENT_ID", "CONVLAB_OIDC_CLIENT_SECRET")
    issuer, client_id, secret = values = [environment.text(name) for name in names]
    if not any(values):
        return None
    if missing := [name for name in names if not environment.text(name)]:
        raise ImproperlyConfigured(f"Single sign-on also needs {' and '.join(missing)}.")
    if not is_secure(issuer) or "?" in issuer:
        raise ImproperlyConfigured(
            "CONVLAB_OIDC_ISSUER takes the provider's address with https://, "
            "such as https://login.example.com/realms/staff."
        )
    scopes = (environment.text("CONVLAB_OIDC_SCOPES") or Config.scopes).replace(",", " ").split()
    return Config(
        issuer=issuer.removesuffix(DISCOVERY).rstrip("/"),
        client_id=client_id,
        client_secret=secret,
        scopes=" ".join(dict.fromkeys(["openid", *scopes])),
        groups_claim=environment.text("CONVLAB_OIDC_GROUPS_CLAIM") or Config.groups_claim,
        grants=_grants(environment.text("CONVLAB_OIDC_ROLES")),
    )


def passwords_are_on(config: Config | None) -> bool:
    on = environment.choice("CONVLAB_PASSWORDS", ["on", "off"]) == "on"
    if not (on or config):
        raise ImproperlyConfigured(
            "CONVLAB_PASSWORDS=off needs CONVLAB_OIDC_ISSUER, or nobody could sign in."
        )
    return on


def is_secure(url: str) -> bool:
    """Secrets and signing keys travel to and from these addresses, so plain HTTP stays on this machine."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    local = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
    return (local or parts.scheme == "https") and bool(parts.hostname) and "@" not in parts.netloc


def _grants(text: str) -> tuple[tuple[str, str], ...]:
    """Separated by semicolons, since a directory's group names hold commas."""
    grants = []
    for entry in filter(str.strip, text.split(";")):
        role, _, group = (part.strip() for part in entry.partition("="))
        run_together = any(f",{other}=" in group.replace(" ", "") for other in _ROLES)
        if role not in _ROLES or not group or run_together:
            raise ImproperlyConfigured(
                "CONVLAB_OIDC_ROLES takes pairs with semicolons between them, such as "
                f"admin=leads;author=experts;viewer=*, not {entry.strip()}. "
                f"The roles are {', '.join(_ROLES)}."
            )
        grants.append((role, group))
    return tuple(grants)
