"""The HTTP API, version 1. Every refusal is `{"detail": "a sentence"}`."""

import json

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.translation import gettext as _
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, ValidationError

from convlab.accounts.tokens import TokenAuth
from convlab.full_disk import DISK_FULL
from convlab.web.middleware import Handler
from review.api import router as transcripts
from runs.api import router as runs

api = NinjaAPI(
    title="convlab",
    version="1",
    description="Start gates, fetch their reports, and post real conversations.",
    urls_namespace="api",
    docs_url=None,  # Swagger UI needs inline styles, which the content security policy forbids.
    auth=TokenAuth(),
)
api.add_router("", runs)
api.add_router("", transcripts)


@api.exception_handler(AuthenticationError)
def _no_token(request: HttpRequest, error: Exception) -> HttpResponse:
    detail = _("The token is missing, unknown or revoked. Tokens are made under Settings, API tokens.")
    response = api.create_response(request, {"detail": detail}, status=401)
    response["WWW-Authenticate"] = "Bearer"
    return response


@api.exception_handler(ValidationError)
def _bad_input(request: HttpRequest, error: ValidationError) -> HttpResponse:
    faults = []
    for fault in error.errors:
        source, *path = fault["loc"]
        # In a body, the first step is only the name of the view's parameter.
        place = ".".join(map(str, path[1:] if source == "body" else path)) or source
        faults.append(f"{place}: {fault['msg'].removeprefix('Value error, ')}")
    return api.create_response(request, {"detail": "; ".join(faults[:10])}, status=422)


def errors_as_json(get_response: Handler) -> Handler:
    """Middleware, for what Django refuses or fails at before or after the API has its say."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        refused = request.path.startswith("/api/") and response.status_code >= 400
        if refused and isinstance(response, HttpResponse) and "json" not in response["Content-Type"]:
            response.content = json.dumps({"detail": _detail(response)})
            response["Content-Type"], response["Content-Length"] = "application/json", len(response.content)
        return response

    return middleware


def _detail(response: HttpResponse) -> str:
    if response["Content-Type"].startswith("text/plain"):
        return response.content.decode()
    details = {
        400: _("The request could not be read, or is too large."),
        404: _("The API has no such address. /api/v1/openapi.json lists those that it has."),
        405: _("This address takes only %(methods)s.") % {"methods": response.get("Allow")},
        500: _("convlab itself failed. The server’s log tells an admin why."),
        507: str(DISK_FULL()),
    }
    return details.get(response.status_code, response.reason_phrase)
