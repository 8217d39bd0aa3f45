"""Django's answers to a fault, unless the fault is a full disk."""

import sys
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views import defaults

from convlab.full_disk import is_disk_full


def server_error(request: HttpRequest) -> HttpResponse:
    return _disk_full() if is_disk_full(sys.exception()) else defaults.server_error(request)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django takes a session that cannot be saved for the browser's fault."""
    return _disk_full() if is_disk_full(exception) else defaults.bad_request(request, exception)


def _disk_full() -> HttpResponse:
    return HttpResponse(render_to_string("507.html"), status=HTTPStatus.INSUFFICIENT_STORAGE)
