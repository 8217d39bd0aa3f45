from django.urls import path

from convlab.demo.tour import explore_before, run_both
from convlab.overview.views import first_gate, guide, insights, overview, printable

urlpatterns = [
    path("", overview.overview, name="overview"),
    path("review/insights/", insights.insights, name="insights"),
    path("review/insights/behind/", insights.behind, name="insights_behind"),
    path("runs/<int:pk>/month/", printable.month, name="month_report"),
    path("runs/<int:pk>/release/", printable.release, name="release_report"),
    path("guide/", guide.page, name="guide"),
    path("guide/next/", first_gate.bar, name="first_gate_bar"),
    path("guide/leave/", first_gate.leave, name="first_gate_leave"),
    path("suites/<int:pk>/begin/", first_gate.begin, name="first_gate_begin"),
    path("guide/hide/", guide.hide, name="guide_hide"),
    path("guide/<int:pk>/progress/", guide.progress, name="guide_progress"),
    path("guide/<int:pk>/run/", guide.start, {"what": run_both}, name="guide_run"),
    path("guide/<int:pk>/explore/", guide.start, {"what": explore_before}, name="guide_explore"),
    path("guide/<int:pk>/languages/", guide.add_language, name="guide_add_language"),
]
