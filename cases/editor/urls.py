from django.urls import path

from cases.editor import views

urlpatterns = [
    path("cases/new/", views.new_case, name="case_new"),
    path("cases/<int:pk>/", views.case_page, name="case"),
    path("cases/<int:pk>/edit/", views.edit, name="case_edit"),
    path("cases/<int:pk>/archive/", views.archive, name="case_archive"),
]
