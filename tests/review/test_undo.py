"""Undo takes back the decision that was shown, and nobody's work on its draft."""

import re

import pytest
from django.urls import reverse

from cases.models import Case
from cases.services.metadata import set_known_failure, set_tags
from review.models import Decision
from review.services import decisions
from review.services.promotion import promote
from tests.support.reviewing import escalation, set_checks


def undo_button(client, route, *ids):
    return {
        "decision": re.search(r'name="decision" value="(\d+)"', client.get(reverse(route, args=ids)).text)[1]
    }


@pytest.mark.parametrize("route", ["review", "candidate", "promotion", None])
def test_a_colleagues_later_decision_stays(client, suite, reviewer, colleague, route):
    pk = escalation(suite).pk
    first = promote(pk, reviewer, 2, "constraint").conversation.decision
    button = undo_button(client, route, *[pk] * (route != "review")) if route else {}
    decisions.undo(pk, colleague, first.pk)
    decisions.decide(pk, colleague, "assistant_right")

    page = client.post(reverse("candidate_undo", args=[pk]), button, follow=True)
    assert "Nothing was undone: colleague has decided" in page.text
    assert Decision.objects.get().by == colleague
    client.post(reverse("candidate_undo", args=[pk]), undo_button(client, "candidate", pk))
    assert not Decision.objects.exists()


@pytest.mark.parametrize(
    "work",
    [
        lambda case: set_checks(case, {"mentions": "S-120"}),
        lambda case: set_tags(case, ["seals"]),
        lambda case: set_known_failure(case, "Until the next model", None),
    ],
)
def test_a_draft_that_was_worked_on_stays_among_the_cases(client, suite, reviewer, work):
    pk = escalation(suite).pk
    case = promote(pk, reviewer, 2, "constraint").case
    button = undo_button(client, "review")
    work(case)
    page = client.post(reverse("candidate_undo", args=[pk]), button, follow=True)
    assert not Decision.objects.exists()
    assert Case.objects.active().get() == case
    assert f'stays among the cases: <a href="{case.get_absolute_url()}">' in page.text
