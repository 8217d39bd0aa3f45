from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import DisallowedHost
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from convlab.web.middleware import Handler


@never_cache
@login_not_required
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return JsonResponse({"status": "the database is not answering"}, status=503)
    return JsonResponse({"status": "ok"})


def explain_unknown_host(get_response: Handler) -> Handler:
    """Middleware. Django's bare "Bad Request" would leave whoever installs convlab guessing."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        try:
            request.get_host()
        except DisallowedHost:
            # Load balancers ask each machine by its own address.
            return healthz(request) if request.path == "/healthz" else _refusal(request)
        return get_response(request)

    return middleware


def _refusal(request: HttpRequest) -> HttpResponse:
    with translation.override(translation.get_language_from_request(request)):
        text = _(
            "convlab does not answer under the name %(host)s. "
            "If you run it, set CONVLAB_URL to the address that people open, and start it again."
        ) % {"host": request.headers.get("Host", "")}
    headers = {"X-Content-Type-Options": "nosniff"}
    return HttpResponse(text, status=400, content_type="text/plain; charset=utf-8", headers=headers)
