from django.urls import path

from convlab.administration.views import audit, people, privacy, status, tokens

urlpatterns = [
    path("settings/people/", people.people, name="people"),
    path("settings/people/<int:pk>/", people.person, name="person"),
    path("settings/people/<int:pk>/link/", people.new_link, name="person_link"),
    path("settings/people/<int:pk>/deactivate/", people.deactivate, name="person_deactivate"),
    path("settings/people/<int:pk>/reactivate/", people.reactivate, name="person_reactivate"),
    path("settings/tokens/", tokens.tokens, name="tokens"),
    path("settings/tokens/<int:pk>/revoke/", tokens.revoke, name="token_revoke"),
    path("settings/audit/", audit.audit, name="audit"),
    path("settings/audit/audit.csv", audit.as_csv, name="audit_csv"),
    path("settings/privacy/", privacy.privacy, name="privacy"),
    path("conversations/<int:pk>/purge/", privacy.purge, name="purge"),
    path("conversations/<int:pk>/mask/", privacy.mask, name="mask_words"),
    path("settings/status/", status.status, name="status"),
]
