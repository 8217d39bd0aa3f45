import html
import re

import pytest
from django.urls import reverse

from cases.models import Case, Suite
from cases.services.outdated_versions import mark_outdated
from convlab.accounts.models import AuditEvent, Role
from tests.support import making

SEAL = {"user": "I have the Classic. Which seal?", "sets": ["Classic"], "expect": [{"mentions": "S-110"}]}
IN_CONTRAST = "Your Classic takes S-110, not S-510."


@pytest.fixture
def author(client, transactional_db):
    client.force_login(making.person(Role.AUTHOR))
    return client


def previewed(client, suite):
    return client.post(reverse("suite_reading_preview", args=[suite.pk])).text


def switch(client, suite, preview):
    seen = html.unescape(re.search(r'name="seen" value="([^"]+)"', preview)[1])
    return client.post(reverse("suite_reading", args=[suite.pk]), {"seen": seen}, follow=True)


def readings(suite):
    return {case.key: case.current.value().reading for case in suite.cases.all()}


def test_a_new_suite_reads_naturally(author):
    author.post(reverse("suite_new"), {"name": "Fares", "language": "en"})
    assert Suite.objects.get().reading == "natural"


def test_the_switch_shows_what_would_change_and_the_next_run_agrees(author, chat_server):
    suite, server = making.suite(), chat_server(lambda body: IN_CONTRAST)
    making.case(suite, "seal", SEAL)
    making.case(suite, "imported", SEAL, reading="literal")
    target = making.target(server.url)
    making.play_waiting(first := making.gate(suite, target))

    preview = previewed(author, suite)
    assert "Would pass: 1" in preview and IN_CONTRAST in preview and "1 case has a way of reading" in preview
    assert readings(suite) == {"seal": None, "imported": "literal"}

    assert "Replies are read naturally" in switch(author, suite, preview).text
    assert readings(suite) == {"seal": "natural", "imported": "literal"}
    assert AuditEvent.objects.filter(action="suite.reads_naturally").count() == 1
    making.play_waiting(second := making.gate(Suite.objects.get(), target))
    assert dict(second.cases.values_list("case__key", "verdict")) == {"seal": "pass", "imported": "fail"}
    assert set(first.cases.values_list("verdict", flat=True)) == {"fail"}

    assert "Would fail: 2" in previewed(author, suite)


def test_a_second_click_does_not_switch_back(author):
    preview = previewed(author, suite := making.suite())
    switch(author, suite, preview)
    assert "Nothing was switched" in switch(author, suite, preview).text
    assert Suite.objects.get().reading == "natural"


def test_a_case_that_was_behind_is_not_refrozen_unseen(author):
    making.case(suite := making.suite(), "seal", SEAL)
    suite.terms.filter(name="Nova").update(also=["newer"])
    mark_outdated(suite)
    switch(author, suite, previewed(author, suite))
    assert readings(suite) == {"seal": None} and Case.objects.get().behind
