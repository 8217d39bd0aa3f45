from django.urls import path

from runs.dashboards import actions, compare_pages, conversation_page, run_pages, webhook_pages

urlpatterns = [
    path("runs/", run_pages.run_list, name="runs"),
    path("runs/new/", actions.start, name="run_new"),
    path("runs/compare/", compare_pages.compare, name="compare"),
    path("runs/compare/<int:a>/<int:b>/<int:case>/", compare_pages.compare_case, name="compare_case"),
    path("runs/<int:pk>/", run_pages.run_page, name="run"),
    path("runs/<int:pk>/analysis/", run_pages.run_page, {"tab": "analysis"}, name="run_analysis"),
    path("runs/<int:pk>/cancel/", actions.cancel, name="run_cancel"),
    path("runs/<int:pk>/rerun/", actions.rerun, name="run_rerun"),
    path("runs/<int:pk>/pin/", actions.pin, name="run_pin"),
    path("runs/<int:pk>/unpin/", actions.unpin, name="run_unpin"),
    path("conversations/<int:pk>/", conversation_page.conversation_page, name="conversation"),
    path("conversations/<int:pk>/known/", conversation_page.mark_known, name="conversation_known"),
    path("settings/notifications/", webhook_pages.webhooks, name="webhooks"),
    path("settings/notifications/<int:pk>/test/", webhook_pages.try_out, name="webhook_test"),
    path("settings/notifications/<int:pk>/remove/", webhook_pages.remove, name="webhook_remove"),
]
