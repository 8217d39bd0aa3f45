from typing import Any

from django.conf import settings
from django.http import HttpRequest


def ways_in(request: HttpRequest) -> dict[str, Any]:
    return {"sso_is_on": bool(settings.SSO), "passwords_are_on": settings.PASSWORDS}
