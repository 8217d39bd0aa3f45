from django.contrib.auth.decorators import login_not_required
from django.urls import include, path
from django.views.i18n import set_language

from cases.views.refusals import forbidden
from convlab.administration.views.health import healthz
from convlab.web.errors import bad_request, server_error

handler400, handler403, handler500 = bad_request, forbidden, server_error

urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("language/", login_not_required(set_language), name="set_language"),
    path("", include("convlab.accounts.urls")),
    path("", include("convlab.sso.urls")),
    path("", include("convlab.api_urls")),
    path("", include("convlab.jobs.urls")),
    path("", include("cases.urls")),
    path("", include("runs.urls")),
    path("", include("review.urls")),
    path("", include("convlab.overview.urls")),
    path("", include("convlab.library.urls")),
    path("", include("convlab.imports.urls")),
    path("", include("convlab.administration.urls")),
]
