from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from cases.models import Case
from review.services.reminders import remind_of_candidates
from runs.news.reminders import remind_of_excuses
from tests.support import making, reviewing


@pytest.fixture
def look(monkeypatch):
    """Have four workers look for reminders at once, on a day from now and at an hour."""
    start = timezone.localtime()

    def work(together):
        together.wait()
        remind_of_excuses(), remind_of_candidates()
        making.run_jobs()
        connection.close()

    def at(day, hour=9):
        monkeypatch.setattr(timezone, "now", lambda: start.replace(hour=hour) + timedelta(days=day))
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(work, [Barrier(4)] * 4))

    return at


def test_an_excuse_is_announced_once_a_week_before_it_ends_and_again_if_extended(slack, look):
    suite, today = making.suite("Shop"), timezone.localdate()
    for name, days in (("soon", 8), ("later", 60), ("ended", -1)):
        until = today + timedelta(days=days)
        making.case(
            suite,
            name,
            {"user": "Hi", "expect": [{"mentions": "x"}]},
            known_failure="Erna said so",
            until=until,
        )
    look(0), look(1, hour=7)
    assert slack.titles() == []
    look(1), look(1, hour=15), look(2), look(8)
    assert slack.titles() == ["1 excuse in Shop is about to end."]
    assert "'soon'" in str(slack.requests)
    assert "Erna" not in str(slack.requests)
    Case.objects.filter(key="soon").update(until=today + timedelta(days=12))
    look(9)
    assert len(slack.requests) == 2


def test_candidates_are_announced_once_a_day_and_only_if_some_are_new(slack, look, add_channel):
    suite = making.suite("Shop")
    add_channel("slack", address=slack.url, topics=["gates"])
    add_channel("slack", address=slack.url, suite=making.suite("Another").pk)
    look(0)
    reviewing.escalations(suite, 2)
    look(0)
    reviewing.escalation(suite)
    look(0), look(1), look(2)
    assert slack.titles() == [f"{count} candidates wait for review in Shop." for count in (2, 3)]
    reviewing.escalation(suite, [("One more", "No.")])
    look(3), look(4)
    assert len(slack.requests) == 3
