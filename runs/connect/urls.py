from django.urls import path

from runs.connect import views

urlpatterns = [
    path("settings/targets/", views.target_list, name="targets"),
    path("settings/targets/new/", views.add, name="target_new"),
    path("settings/targets/<int:pk>/", views.target_page, name="target"),
    path("settings/targets/<int:pk>/edit/", views.edit, name="target_edit"),
    path("settings/targets/<int:pk>/copy/", views.duplicate, name="target_copy"),
    path("settings/targets/<int:pk>/archive/", views.archive, {"archived": True}, name="target_archive"),
    path(
        "settings/targets/<int:pk>/bring-back/", views.archive, {"archived": False}, name="target_bring_back"
    ),
]
