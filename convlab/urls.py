from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.i18n import set_language

from convlab.pages.health import healthz

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("language/", login_not_required(set_language), name="set_language"),
    path("", include("convlab.accounts.urls")),
    path("", include("convlab.api_urls")),
    path("", include("cases.urls")),
    path("", include("runs.urls")),
    path("", include("review.urls")),
    path("", include("convlab.pages.overview.urls")),
    path("", include("convlab.pages.library.urls")),
    path("", include("convlab.pages.transfer.urls")),
    path("", include("convlab.pages.guide")),
    path("", include("convlab.pages.admin.urls")),
]
