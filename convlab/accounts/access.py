"""Who may call a view. Without a decorator, everyone who is signed in may."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _
from django_htmx.middleware import HtmxDetails

from convlab.accounts.models import Role, User

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


class Request(HttpRequest):
    """A request that has passed the middleware; for type annotations."""

    user: User
    htmx: HtmxDetails


def requires(*roles: Role) -> Callable[[View], View]:
    """Let in only people who have one of these roles."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: Request, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not request.user.has_role(*roles):
                needed = ", ".join(str(role.label) for role in dict.fromkeys((*roles, Role.ADMIN)))
                raise PermissionDenied(_("It takes one of these roles: %(roles)s.") % {"roles": needed})
            return view(request, *args, **kwargs)

        return cast(View, guarded)

    return decorate
