from django.urls import path

from cases.views import comments, derived_cases, editor, history, suite_checks, suite_jobs, terms

urlpatterns = [
    path("cases/<int:pk>/questions/", derived_cases.panel, name="case_questions"),
    path("cases/<int:pk>/questions/confirm/", derived_cases.still_fits, name="case_still_fits"),
    path("cases/new/", editor.new_case, name="case_new"),
    path("cases/<int:pk>/", editor.case_page, name="case"),
    path("cases/<int:pk>/edit/", editor.edit, name="case_edit"),
    path("cases/<int:pk>/archive/", editor.archive, name="case_archive"),
    path("suites/<int:pk>/terms/", terms.terms_page, name="terms"),
    path("suites/<int:pk>/terms/new/", terms.edit_term, name="term_new"),
    path("suites/<int:pk>/terms/group/", terms.rename_group, name="term_group"),
    path("suites/<int:pk>/terms/<int:term_pk>/", terms.edit_term, name="term"),
    path("suites/<int:pk>/terms/<int:term_pk>/remove/", terms.remove_term, name="term_remove"),
    path("suites/<int:pk>/checks/", suite_checks.suite_checks, name="suite_checks"),
    path("suites/<int:pk>/refreeze/", history.refreeze_suite, name="suite_refreeze"),
    path("suites/<int:pk>/jobs/<int:job_pk>/", suite_jobs.job_page, name="suite_job"),
    path("cases/<int:pk>/refreeze/", history.refreeze_case, name="case_refreeze"),
    path("cases/<int:pk>/history/", history.history, name="case_history"),
    path("cases/<int:pk>/history/<int:number>/restore/", history.restore, name="case_restore"),
    path("cases/<int:pk>/comments/", comments.comments, name="case_comments"),
    path("comments/<int:pk>/remove/", comments.remove_comment, name="comment_remove"),
]
