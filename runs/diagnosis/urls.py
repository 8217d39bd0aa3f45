from django.urls import path

from runs.diagnosis import distances, pages, panels

urlpatterns = [
    path("diagnoses/<int:pk>/", pages.diagnosis, name="diagnosis"),
    path("diagnoses/<int:pk>/shorten/", pages.shorten, name="diagnosis_shorten"),
    path("diagnoses/<int:pk>/save/", pages.save, name="diagnosis_save"),
    path("runs/<int:pk>/diagnoses/", pages.diagnoses, name="diagnoses"),
    path("runs/<int:pk>/diagnoses/cancel/", pages.cancel, name="diagnoses_cancel"),
    path("runs/<int:pk>/diagnosis/", panels.of_run, name="run_diagnosis"),
    path("runs/<int:pk>/diagnosis/start/", panels.start_for_run, name="run_diagnose"),
    path("conversations/<int:pk>/diagnosis/", panels.of_conversation, name="conversation_diagnosis"),
    path(
        "conversations/<int:pk>/diagnosis/start/", panels.start_for_conversation, name="conversation_diagnose"
    ),
    path("cases/<int:pk>/diagnosis/", panels.of_draft, name="draft_diagnosis"),
    path("cases/<int:pk>/diagnosis/start/", panels.start_for_draft, name="draft_diagnose"),
    path("cases/<int:pk>/distance/", distances.distance, name="distance"),
    path("cases/<int:pk>/distance/start/", distances.measure, name="distance_measure"),
]
