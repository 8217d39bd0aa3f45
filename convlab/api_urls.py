"""What pipelines use: the API and reports."""

from django.contrib.auth.decorators import login_not_required
from django.urls import path

from convlab.api import api
from runs.views.reports import download

_operations, _app, _namespace = api.urls
for _operation in _operations:
    assert _operation.callback
    login_not_required(_operation.callback)  # They ask for a token instead.

urlpatterns = [
    path("api/v1/", (_operations, _app, _namespace)),
    path("runs/<int:pk>/report/<slug:format>/", download, name="run_report"),
]
