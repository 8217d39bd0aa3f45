from django.urls import path

from runs.explore import campaign_views, persona_views, scenario_views

urlpatterns = [
    path("explore/", campaign_views.campaigns, name="explore"),
    path("explore/new/", campaign_views.campaign_new, name="campaign_new"),
    path("explore/<int:pk>/", campaign_views.campaign, name="campaign"),
    path("explore/<int:pk>/cancel/", campaign_views.campaign_cancel, name="campaign_cancel"),
    path("explore/scenarios/", scenario_views.scenarios, name="scenarios"),
    path("explore/scenarios/new/", scenario_views.scenario_new, name="scenario_new"),
    path("explore/scenarios/from-case/<int:pk>/", scenario_views.from_case, name="scenario_from_case"),
    path("explore/scenarios/<int:pk>/", scenario_views.scenario, name="scenario"),
    path("explore/scenarios/<int:pk>/archive/", scenario_views.scenario_archive, name="scenario_archive"),
    path("explore/personas/", persona_views.personas, name="personas"),
    path("explore/personas/new/", persona_views.persona_new, name="persona_new"),
    path("explore/personas/<int:pk>/", persona_views.persona, name="persona"),
    path("explore/personas/<int:pk>/archive/", persona_views.persona_archive, name="persona_archive"),
]
