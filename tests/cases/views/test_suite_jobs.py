"""In a large suite, a worker changes terms, switches the reading and refreezes."""

import pytest
from django.urls import reverse

from cases.models import Case, Suite, Term
from cases.services import bulk, refreezing
from cases.services.seen import Seen
from cases.views import suite_jobs
from convlab.accounts.models import AuditEvent, Role
from convlab.jobs.announce import listeners
from convlab.jobs.models import Job
from convlab.jobs.task import Attempt
from tests.support import making
from tests.support.shop import words

SEAL = {"user": "Which seal?", "sets": ["Classic"], "expect": [{"mentions": "S-110"}]}


@pytest.fixture
def suite(client, transactional_db, monkeypatch):
    monkeypatch.setattr(refreezing, "LARGE", 1)
    monkeypatch.setattr(suite_jobs, "LARGE", 1)
    listeners.clear()
    client.force_login(making.person(Role.AUTHOR))
    made = making.suite()
    making.case(made, "a", SEAL), making.case(made, "b", SEAL)
    return made


def rename(client, suite, **more):
    term = suite.terms.get(name="Classic")
    typed = {"name": "Heritage", "group": term.group, "seen": str(Seen.of(suite))}
    return client.post(reverse("term", args=[suite.pk, term.pk]), typed | more, follow=True)


def answer(client):
    Job.objects.update(due_at=Suite.objects.get().cases.first().updated_at)  # No pause before another try.
    making.run_jobs()
    return words(client.get(reverse("job", args=[Job.objects.latest("id").pk])))


def frozen(suite):
    return {
        (case.current.value().turns[0].sets, case.current.number, case.behind) for case in suite.cases.all()
    }


def test_a_rename_is_previewed_and_made_by_a_worker(client, suite):
    assert "Nothing is changed yet" in words(rename(client, suite))
    assert "This touches 2 frozen cases" in answer(client)
    assert "You can leave this page" in words(rename(client, suite, step="refreeze"))
    assert Term.objects.filter(name="Classic").exists()
    assert "Saved “Heritage”. Refroze 2 cases." in answer(client)
    assert frozen(suite) == {(("Heritage",), 2, False)}


def test_of_two_clicks_the_second_changes_nothing(client, suite):
    rename(client, suite, step="keep"), rename(client, suite, step="keep")
    assert "Someone has changed these terms meanwhile" in answer(client)
    assert frozen(suite) == {(("Classic",), 1, True)}
    client.post(reverse("suite_refreeze", args=[suite.pk]))
    assert "Refroze 2 cases." in answer(client)


def test_a_rename_that_is_cancelled_halfway_changes_nothing(client, suite, monkeypatch):
    report = Attempt.report

    def cancel_at_the_second_case(attempt, text, done, total):
        attempt.lost = done == 1
        report(attempt, text, done, total)

    monkeypatch.setattr(Attempt, "report", cancel_at_the_second_case)
    rename(client, suite, step="keep")
    making.run_jobs()
    assert Term.objects.filter(name="Classic").exists()
    assert {case.draft_value().turns[0].sets for case in Case.objects.all()} == {("Classic",)}


def test_another_try_goes_on_refreezing_and_does_not_switch_back(client, suite, monkeypatch):
    client.post(reverse("suite_reading", args=[suite.pk]), {"seen": str(Seen.of(suite))})
    with monkeypatch.context() as broken:
        broken.setattr(bulk, "store_versions", None)
        assert "tried again" in answer(client)
    assert "The way of reading is switched. Earlier runs keep their verdicts. Refroze 2" in answer(client)
    assert {case.current.value().reading for case in Case.objects.all()} == {"natural"}
    assert AuditEvent.objects.filter(action__startswith="suite.reads_").count() == 1
