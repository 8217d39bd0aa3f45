from email.message import Message
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from convlab.accounts import audit, events
from convlab.accounts.models import User
from convlab.web.middleware import Handler


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        # A redirect would swap the sign-in page over whatever the person has typed.
        if request.headers.get("HX-Request"):
            return HttpResponse(status=401)
        return super().handle_no_permission(request, view_func)


def audit_downloads(get_response: Handler) -> Handler:
    """Every file that leaves is in the audit log, whichever page or API route made it."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        header = Message()
        header["Content-Disposition"] = response.get("Content-Disposition", "")
        if header.get_content_disposition() == "attachment" and isinstance(request.user, User):
            audit.record(request.user, events.DOWNLOADED(file=header.get_filename("")), request.user)
        return response

    return middleware
