import asyncio
import itertools
import time
from datetime import UTC, datetime, timedelta

import pytest
from aiohttp import web

from benchmarks.limited_provider import Provider, measure, on_a_simulated_clock
from runs.targets import retries, throttle
from runs.targets.allowance import Allowance, allowance_in
from runs.targets.base import Secrets, TargetError
from runs.targets.failures import Answer, refusal
from runs.targets.redaction import Redactor
from tests.support.asking import ask, refuse
from tests.support.chat import completion

BOTH = pytest.mark.parametrize(
    "protocol",
    [{}, {"protocol": "http", "reply_path": "choices[0].message.content"}],
    ids=["openai", "http"],
)


@pytest.fixture(autouse=True)
def short_pauses():
    """They keep their length here: the simulated clock does not wait."""


@pytest.mark.parametrize("workers", [1, 4])
@pytest.mark.parametrize("kind", ["fixed", "sliding", "bucket"])
def test_an_allowance_is_used_with_few_refusals(kind, workers):
    figures = measure(Provider(kind, 20), workers=workers)
    assert (figures.used > 0.9, figures.refused < 0.05, figures.lost) == (True, True, 0)


@pytest.mark.parametrize("kind", ["fixed", "bucket"])
def test_a_provider_that_says_what_is_left_refuses_nothing(kind):
    figures = measure(Provider(kind, 120, 60, headers=True), calls=300)
    assert (figures.refused, figures.seconds < 125) == (0, True)


def test_stray_refusals_hold_nothing_back():
    followed, alone = (measure(Provider("bucket", 10_000, stray=0.01), follow=on) for on in (True, False))
    assert followed == alone


def test_a_server_that_refuses_at_any_rate_is_not_followed_down():
    followed, alone = (measure(Provider("bucket", 10_000, stray=0.25), follow=on) for on in (True, False))
    assert followed.seconds < alone.seconds + 60


@pytest.mark.parametrize(
    ("answers", "outage", "lost", "seconds"), [(100, 20, 0, 120), (100, 10**9, 300, 120), (0, 10**9, 400, 45)]
)
def test_an_outage_is_sat_out_but_not_for_ever(answers, outage, lost, seconds):
    async def play():
        clock, held = asyncio.get_running_loop().time, throttle.Throttle()
        calls, arrivals, failed = iter(range(400)), itertools.count(), []

        async def answer():
            refused = next(arrivals) >= answers and clock() < outage
            await asyncio.sleep(0.02 if refused else 0.2)
            if refused:
                raise refusal(Answer(429, {}, "", {}), Redactor(Secrets()))
            return Answer(200, {}, "", {})

        async def converse():
            for call in calls:
                try:
                    await retries.persist(lambda: held.watch(answer), retries=3, pace=held.wait)
                except TargetError:
                    failed.append(call)

        await asyncio.gather(*(converse() for _ in range(32)))
        return len(failed), clock() < seconds

    assert on_a_simulated_clock(play) == (lost, True)


@pytest.mark.parametrize("reset", ["90", "90.0", "1m30s", "90000ms", "epoch", "epoch ms", "date"])
def test_a_reset_is_read_in_each_spelling(reset):
    then = time.time() + 90
    date = (datetime.now(UTC) + timedelta(seconds=90)).isoformat()
    reset = {"epoch": f"{then:.0f}", "epoch ms": f"{then * 1000:.0f}", "date": date}.get(reset, reset)
    found = allowance_in({"x-ratelimit-remaining": "7", "x-ratelimit-reset": reset}, 0)
    assert found == Allowance(7, pytest.approx(90, abs=10))


@pytest.mark.parametrize(
    ("left", "reset"), [("-1", "5"), ("many", "5"), ("٣", "5"), ("3", ""), ("3", "nan"), ("3", "9" * 5000)]
)
def test_headers_that_make_no_sense_are_ignored(left, reset):
    assert allowance_in({"ratelimit-remaining": left, "ratelimit-reset": reset}, 0) is None


@BOTH
async def test_a_call_waits_for_the_headers_and_then_for_the_set_pace(chat_server, connect, protocol):
    said = {"Limit": "2", "Remaining": "0", "Reset": "400ms"}
    headers = {f"X-RateLimit-{name}-Requests": value for name, value in said.items()}
    server = chat_server(lambda body: web.json_response(completion("Hi"), headers=headers))
    paced = []

    async def pace():
        paced.append(time.monotonic())

    client = connect(server.url, pace=pace, **protocol)
    await ask(client)
    await ask(client)
    assert paced[1] - paced[0] > 0.19


@BOTH
async def test_with_side_effects_a_refused_turn_is_not_sent_again(chat_server, connect, protocol):
    answers = iter(["Hi", refuse(429), refuse(429), refuse(429), "Hi"])
    server = chat_server(lambda body: next(answers))
    client, errors = connect(server.url, side_effects=True, **protocol), []
    for number in range(5):
        started = time.monotonic()
        try:
            await ask(client, f"Order {number}")
        except TargetError:
            errors.append(number)
    assert (errors, len(server.requests)) == ([1, 2, 3], 5)
    assert time.monotonic() - started > 0.5  # The refusals did hold the last one back.
