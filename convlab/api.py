"""The HTTP API, version 1. Every refusal is `{"detail": "a sentence"}`."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, ValidationError

from convlab.accounts.tokens import TokenAuth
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
