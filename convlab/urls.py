from django.urls import include, path

from convlab.pages.health import healthz

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("i18n/", include("django.conf.urls.i18n")),
    path("", include("convlab.accounts.urls")),
    path("", include("convlab.api_urls")),
    path("", include("cases.editor.urls")),
    path("", include("cases.suites.urls")),
    path("", include("runs.connect.urls")),
    path("", include("runs.trials.urls")),
    path("", include("runs.explore.urls")),
    path("", include("runs.diagnosis.urls")),
    path("", include("runs.dashboards.urls")),
    path("", include("review.urls")),
    path("", include("convlab.pages.overview.urls")),
    path("", include("convlab.pages.library.urls")),
    path("", include("convlab.pages.transfer.urls")),
    path("", include("convlab.pages.guide")),
    path("", include("convlab.pages.admin.urls")),
]
