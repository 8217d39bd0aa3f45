"""What django-axes needs from us to throttle signing in."""

import unicodedata
from collections.abc import Mapping

from django.http import HttpRequest


def account_name(request: HttpRequest, credentials: Mapping[str, str] | None) -> str:
    """One name for all the spellings that reach an account, so that none of them gets tries of its own."""
    return folded((credentials or request.POST).get("username") or "")


def folded(username: str) -> str:
    # By way of upper case, as PostgreSQL compares: it takes a dotless ı for an i.
    return unicodedata.normalize("NFKC", username).strip().upper().casefold()
