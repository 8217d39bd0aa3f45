from django.urls import path

from convlab.sso import views

urlpatterns = [
    path("sso/start/", views.start, name="sso_start"),
    path("sso/callback/", views.callback, name="sso_callback"),
    path("settings/people/<int:pk>/sso/", views.expect, name="sso_expect"),
]
