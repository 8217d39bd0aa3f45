from django.urls import path

from convlab.pages.library import bulk, coverage_views, listing, quick_views, results, suites

urlpatterns = [
    path("cases/", listing.case_list, name="cases"),
    path("cases/coverage/", coverage_views.coverage, name="coverage"),
    path("cases/<int:pk>/results/", results.case_results, name="case_results"),
    path("suites/new/", suites.new_suite, name="suite_new"),
    path("suites/<int:pk>/", suites.settings_page, name="suite"),
    path("suites/<int:pk>/archive/", suites.archive_suite, name="suite_archive"),
    path("suites/<int:pk>/cases/", bulk.act_on_cases, name="cases_bulk"),
    path("suites/<int:pk>/coverage/start/", coverage_views.start_case, name="coverage_start"),
    path("suites/<int:pk>/questions/", quick_views.quick_entry, name="quick_entry"),
]
