from django.urls import path

from convlab.overview.views import insights, overview

urlpatterns = [
    path("", overview.overview, name="overview"),
    path("review/insights/", insights.insights, name="insights"),
    path("review/insights/behind/", insights.behind, name="insights_behind"),
]
