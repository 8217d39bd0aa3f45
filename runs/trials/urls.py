from django.urls import path

from runs.trials import views

urlpatterns = [
    path("cases/<int:pk>/trial/", views.bar, name="trial_bar"),
    path("cases/<int:pk>/trial/replies/", views.replies, name="trial_replies"),
    path("cases/<int:pk>/trial/state/", views.state, name="trial_state"),
    path("cases/<int:pk>/trial/start/", views.start, name="trial_start"),
    path("cases/<int:pk>/trial/stop/", views.stop, name="trial_stop"),
    path("cases/<int:pk>/trial/suggest/", views.suggestions, name="trial_suggest"),
]
