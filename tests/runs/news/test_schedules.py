from datetime import timedelta

from django.utils import timezone

from runs.services.schedules import skip_missed, start_due
from tests.support import making


def test_a_schedule_that_cannot_start_is_news_once_and_so_is_its_return(slack, chat_server):
    suite, start = making.suite("Shop"), timezone.now()
    target = making.target(chat_server(lambda body: "Hi").url, "Staging")
    schedule = making.schedule(suite, target, settled_until=start - timedelta(days=2))
    making.case(suite, "erna-said-so", {"user": "Hello", "expect": [{"judge": "Polite"}]})

    def nights(*days):
        for day in days:
            start_due(start + timedelta(days=day))
            for run in schedule.runs.filter(finished_at=None):
                making.play_waiting(run)
            making.run_jobs()
        return slack.titles()

    skip_missed()
    assert nights(0) == []
    skipped = "Shop could not be tested on Staging."
    assert nights(1, 1, 2) == [skipped]
    assert "erna" not in str(slack.requests)
    suite.cases.update(archived_at=start)
    making.case(suite, "hello", {"user": "Hello", "expect": [{"mentions": "Hi"}]})
    assert nights(3, 4) == [skipped, "Shop is green again on Staging."]
    suite.cases.update(archived_at=start)
    assert nights(5)[2:] == [skipped]
