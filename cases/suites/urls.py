from django.urls import path

from cases.suites import comments, history, term_views

urlpatterns = [
    path("suites/<int:pk>/terms/", term_views.terms_page, name="terms"),
    path("suites/<int:pk>/terms/new/", term_views.edit_term, name="term_new"),
    path("suites/<int:pk>/terms/group/", term_views.rename_group, name="term_group"),
    path("suites/<int:pk>/terms/<int:term_pk>/", term_views.edit_term, name="term"),
    path("suites/<int:pk>/terms/<int:term_pk>/remove/", term_views.remove_term, name="term_remove"),
    path("suites/<int:pk>/refreeze/", history.refreeze_suite, name="suite_refreeze"),
    path("cases/<int:pk>/refreeze/", history.refreeze_case, name="case_refreeze"),
    path("cases/<int:pk>/history/", history.history, name="case_history"),
    path("cases/<int:pk>/history/<int:number>/restore/", history.restore, name="case_restore"),
    path("cases/<int:pk>/comments/", comments.comments, name="case_comments"),
    path("comments/<int:pk>/remove/", comments.remove_comment, name="comment_remove"),
]
