from django.urls import path

from convlab.jobs import views

urlpatterns = [
    path("jobs/<int:pk>/", views.poll, name="job"),
    path("jobs/<int:pk>/cancel/", views.cancel, name="job_cancel"),
]
