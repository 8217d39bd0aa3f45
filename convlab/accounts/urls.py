from django.contrib.auth.views import LogoutView
from django.urls import path

from convlab.accounts import views

urlpatterns = [
    path("sign-in/", views.SignIn.as_view(), name="sign_in"),
    path("sign-in/<slug:token>/", views.sign_in_link, name="sign_in_link"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("settings/account/", views.account, name="account"),
    path("settings/account/password/", views.password, name="password"),
]
