from django.urls import path

from convlab.library.views import bulk, cases, coverage, proposals, quick_entry, results, suites

urlpatterns = [
    path("cases/", cases.case_list, name="cases"),
    path("cases/coverage/", coverage.coverage, name="coverage"),
    path("cases/<int:pk>/results/", results.case_results, name="case_results"),
    path("suites/new/", suites.new_suite, name="suite_new"),
    path("suites/<int:pk>/", suites.settings_page, name="suite"),
    path("suites/<int:pk>/archive/", suites.archive_suite, name="suite_archive"),
    path("suites/<int:pk>/cases/", bulk.act_on_cases, name="cases_bulk"),
    path("suites/<int:pk>/coverage/start/", coverage.start_case, name="coverage_start"),
    path("suites/<int:pk>/questions/", quick_entry.quick_entry, name="quick_entry"),
    path("suites/<int:pk>/proposals/", proposals.proposals_page, name="proposals"),
    path("suites/<int:pk>/proposals/decide/", proposals.decide, name="proposal_decide"),
    path("suites/<int:pk>/proposals/try/", proposals.try_it, name="proposal_try"),
    path("suites/<int:pk>/proposals/wording/", proposals.ask_for_wording, name="proposal_wording"),
    path("suites/<int:pk>/proposals/freeze/", proposals.freeze_accepted, name="proposals_freeze"),
    path("suites/<int:pk>/proposals/bring-back/", proposals.bring_back, name="proposals_bring_back"),
    path("suites/<int:pk>/proposals/terms/", proposals.add_terms, name="proposals_terms"),
]
