from django.urls import path

from convlab.pages.overview import insights, views

urlpatterns = [
    path("", views.overview, name="overview"),
    path("review/insights/", insights.insights, name="insights"),
    path("review/insights/behind/", insights.behind, name="insights_behind"),
]
