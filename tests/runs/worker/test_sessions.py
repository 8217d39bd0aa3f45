"""The whole way to a company's assistant: 10 repeats at 16 at once, with tokens that last two seconds."""

import asyncio

import pytest

from runs.models import Run, Target
from runs.services.finish_run import cancel_run
from runs.targets.base import Secrets
from tests.needs import ROOT
from tests.support import making, programs
from tests.support.company import CLIENT_SECRET, TARIFFS
from tests.support.gate import case, run_gate, store_cases, write_cases
from tests.support.services import wait_for

CASES = [
    case(
        tariff,
        "My meter shows 4711.",
        "Where is {{var.order}}?",
        variables={"customer": customer},
        expect=[
            {"mentions": tariff},
            {"mentions": "4711"},
            {"cites": f"tariff-{tariff.lower()}"},
            {"field": {"name": "handover", "is": False}},
        ],
    )
    for customer, tariff in TARIFFS.items()
]


def start_gate(settings):
    target = Target(name="Company", settings=settings, concurrency=16)
    target.set_secrets(Secrets(client_secret=CLIENT_SECRET))
    target.save()
    making.gate(store_cases(*CASES), target, repeats=10)


def cancel():
    cancel_run(Run.objects.get(), None)


@pytest.fixture
def busy_company(company):
    """It replies once 16 sessions were open together and the first token has lapsed."""

    async def wait(visit):
        while company.most_at_once < 16 or not company.has_lapsed():  # noqa: ASYNC110
            await asyncio.sleep(0.02)

    company.on_message = wait
    return company


def assert_all_was_played_and_closed(company):
    visits = company.sessions.values()
    assert [(visit.said[1:], visit.closed) for visit in visits] == [
        ([f"Where is {visit.order}?"], 1) for visit in visits
    ]
    assert (len(visits), company.most_at_once, len(set(company.request_ids))) == (30, 16, 60)
    assert len(company.tokens) > 1


def test_from_the_manuals_target_file(busy_company, capsys, tmp_path, monkeypatch):
    manual = (ROOT / "docs/target-file.md").read_text()
    (file := tmp_path / "bot.yaml").write_text(manual.split("```yaml\n")[1].split("```")[0])
    monkeypatch.setenv("BOT_URL", busy_company.url)
    monkeypatch.setenv("BOT_SECRET", CLIENT_SECRET)
    cases = write_cases(tmp_path / "cases.yaml", *CASES)
    gated = run_gate(capsys, tmp_path, cases, "--target-file", file, "--repeats", 10, "--concurrency", 16)
    assert gated.code == 0, gated.out + gated.err
    assert_all_was_played_and_closed(busy_company)


def test_from_a_stored_run_on_celery(busy_company, installation, postgres, redis):
    site = installation(DATABASE_URL=postgres.migrated_database(), REDIS_URL=redis.url)
    site.start("worker", CONVLAB_LOG_LEVEL="DEBUG")
    site.call(start_gate, busy_company.settings())
    assert site.call(programs.outcome_of_the_run)[:3] == ["pass", 30, 60]
    assert_all_was_played_and_closed(busy_company)
    assert not [secret for secret in (CLIENT_SECRET, *busy_company.tokens) if secret in site.logs()]


def test_a_cancel_on_celery_closes_every_session(company, installation, postgres, redis):
    company.on_message = lambda visit: asyncio.Event().wait()
    site = installation(DATABASE_URL=postgres.migrated_database(), REDIS_URL=redis.url)
    site.start("worker")
    site.call(start_gate, company.settings(timeout=600))
    wait_for(lambda: len(company.request_ids) == 16)
    site.call(cancel)
    wait_for(lambda: not company.still_open)
    assert [visit.closed for visit in company.sessions.values()] == [1] * 16
