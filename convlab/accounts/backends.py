from typing import Any

from django.contrib.auth.backends import ModelBackend

WITHOUT_PASSWORD = "convlab.accounts.backends.WithoutPassword"


class WithoutPassword(ModelBackend):
    """Holds the sessions that began with a link or at the provider, which outlast switching passwords off."""

    def authenticate(self, *args: Any, **kwargs: Any) -> None:
        return None
