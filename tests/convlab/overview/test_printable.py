from datetime import datetime

import pytest
from django.urls import reverse
from django.utils.html import strip_tags

from cases import script
from cases.services.drafts import save_draft
from cases.services.metadata import set_archived, set_known_failure
from cases.services.versions import freeze
from convlab.accounts.models import AuditEvent
from runs.models import Run
from runs.services.finish_run import cancel_run
from tests.support import making
from tests.support.chat import said

pytestmark = pytest.mark.django_db(transaction=True)


def sections(client, route, run, **asked):
    """The text of the head with the verdict, and of the four sections."""
    html = client.get(reverse(route, args=[run.pk]), asked).text.partition("<article")[2]
    return [" ".join(strip_tags(part).split()) for part in html.split("<section>")]


def asking(suite, id):
    return making.case(suite, id, {"user": id, "expect": [{"mentions": f"yes-{id}"}]})


def played(suite, target, when, **fields):
    run = making.gate(suite, target, created_at=datetime.fromisoformat(when), **fields)
    making.play_waiting(run)
    return run


def test_a_month_tells_what_became_of_each_failure_and_who_excused_it(client, sign_in, chat_server, settings):
    settings.TIME_ZONE = "Europe/Berlin"
    ann, bob, knows = making.person("author", username="ann"), sign_in("author"), ["fine"]
    server = chat_server(lambda body: f"yes-{said(body)[-1]}" if said(body)[-1] in knows else "Sorry")
    suite, target = making.suite(), making.target(server.url)
    cases = {id: asking(suite, id) for id in ("fine", "mended", "loosened", "dropped", "excused", "broken")}
    first = played(suite, target, "2026-02-28T23:30Z")  # In Berlin it is March.
    knows.append("mended")
    loose = script.Case(id="loosened", turns=[{"user": "loosened", "expect": [{"mentions": "Sorry"}]}])
    freeze(save_draft(cases["loosened"], loose, ann, revision=cases["loosened"].revision), ann)
    set_archived(cases["dropped"], True, ann)
    set_known_failure(cases["excused"], "Ticket 7", ann)
    AuditEvent.objects.update(at=first.created_at)
    last = played(suite, target, "2026-03-20T02:00Z")
    set_known_failure(cases["excused"], "Reworded later", bob)
    played(suite, target, "2026-03-21T02:00Z", only=["fine"])
    cancel_run(making.gate(suite, target, created_at=datetime.fromisoformat("2026-03-22T02:00Z")), ann)
    knows.append("broken")
    april = played(suite, target, "2026-03-31T22:30Z")
    assert april.verdict == "pass"

    head, tested, failed, excused, limits = sections(client, "month_report", april, month="2026-03")
    assert all(text in head for text in ("Not ready to ship", f"{last} ·", "3 of 5 passed"))
    assert "3 in all: 0 passed, 2 failed, 1 incomplete." in tested
    blocking, earlier, mended = failed.split("Blocking earlier")
    assert "yes-broken" in blocking
    assert "In 2 of 3 gates" in blocking
    fates = ["case itself was changed", "no longer in the gate", "and is excused"]
    assert all(fate in told for fate, told in zip(fates, earlier.split("In 1 of 3 gates")[:3], strict=True))
    assert "now passing unchanged 1 mended" in mended
    assert "Known failure: Ticket 7 Excused by ann" in excused
    assert all(
        text in limits for text in ("The suite changed.", "1 partial or replayed", "after 20 Mar 2026")
    )

    assert "No whole gate ran" in sections(client, "month_report", april, month="2026-02")[0]
    assert "yes-broken" not in sections(client, "release_report", april)[2]
    since = sections(client, "release_report", april, since=first.pk)[2]
    assert "yes-broken" in since
    assert "yes-mended" not in since


def test_a_release_shows_what_a_lenient_gate_let_through_and_what_went_untested(client, sign_in, chat_server):
    lead, answers = sign_in("author"), iter(["Sorry", "Sorry", "yes-shaky"])
    server = chat_server(lambda body: next(answers) if said(body)[-1] == "shaky" else "Sorry")
    suite, target = making.suite(), making.target(server.url)
    asking(suite, "shaky"), asking(suite, "old")
    baseline = played(suite, target, "2026-03-01T02:00Z")
    run = played(suite, target, "2026-03-02T02:00Z", baseline=baseline, repeats=2, need=1)
    Run.objects.filter(pk=run.pk).update(started_by=lead)
    head, _tested, _failed, excused, _limits = sections(client, "release_report", run)
    assert "No new failures" in head
    assert excused.count(f"Excused by {lead}") == 2
    assert all(text in excused for text in ("yes-shaky", "Failed in 1 of 2", "as in the baseline"))

    down = played(suite, making.target("http://127.0.0.1:9/v1", "Down"), "2026-03-03T02:00Z")
    head, _tested, failed, *_rest = sections(client, "release_report", down)
    assert "No verdict" in head
    assert "Could not be tested 2" in failed
    for route, asked in (("release_report", {"since": run.pk}), ("month_report", {"month": "9999-12"})):
        assert client.get(reverse(route, args=[down.pk]), asked).status_code == 404
