from importlib import import_module

from django.http import HttpResponse
from django.urls import include, path

from convlab.pages.health import healthz

_PARTS = [
    "convlab.accounts.urls",
    "convlab.api_urls",
    "cases.editor.urls",
    "cases.suites.urls",
    "runs.connect.urls",
    "runs.trials.urls",
    "runs.explore.urls",
    "runs.diagnosis.urls",
    "runs.dashboards.urls",
    "review.urls",
    "convlab.pages.overview.urls",
    "convlab.pages.library.urls",
    "convlab.pages.transfer.urls",
    "convlab.pages.guide",
    "convlab.pages.admin.urls",
]
_PLANNED = {
    "overview": "",
    "guide": "guide/",
    "cases": "cases/",
    "case": "cases/<int:pk>/",
    "case_new": "cases/new/",
    "case_history": "cases/<int:pk>/history/",
    "case_results": "cases/<int:pk>/results/",
    "case_origin": "cases/<int:pk>/origin/",
    "case_comments": "cases/<int:pk>/comments/",
    "suite_new": "suites/new/",
    "suite": "suites/<int:pk>/",
    "terms": "suites/<int:pk>/terms/",
    "import": "import/",
    "export": "export/",
    "escalations_add": "review/add/",
    "runs": "runs/",
    "run": "runs/<int:pk>/",
    "run_new": "runs/new/",
    "compare": "runs/compare/",
    "conversation": "conversations/<int:pk>/",
    "explore": "explore/",
    "review": "review/",
    "candidate": "review/<int:pk>/",
    "judges": "review/judges/",
    "insights": "review/insights/",
    "targets": "settings/targets/",
    "target_new": "settings/targets/new/",
    "people": "settings/people/",
    "tokens": "settings/tokens/",
    "webhooks": "settings/notifications/",
    "audit": "settings/audit/",
    "privacy": "settings/privacy/",
    "status": "settings/status/",
    "account": "settings/account/",
}


def _exists(module):  # type: ignore[no-untyped-def]
    try:
        return hasattr(import_module(module), "urlpatterns")
    except ModuleNotFoundError as error:
        if not f"{module}.".startswith(f"{error.name}."):
            raise
        return False


def _unbuilt(request, **kwargs):  # type: ignore[no-untyped-def]
    from django.shortcuts import render

    return render(request, "base.html") if not request.htmx else HttpResponse()


urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("i18n/", include("django.conf.urls.i18n")),
    *(path("", include(part)) for part in _PARTS if _exists(part)),
    *(path(route, _unbuilt, name=name) for name, route in _PLANNED.items()),
]
