import asyncio
import threading

from playwright.sync_api import expect

from tests.support import making
from tests.support.looks import PHONE, assert_accessible, overhang

_CHART = "Chart.getChart(document.querySelector('canvas'))"
_DRAWN = "canvas[width]"


def test_a_run_fills_in_live_and_a_failed_case_opens_at_its_failing_turn(shop, worker, page_as):
    shop.case("a", title="Both seals"), shop.case("q", 1)
    shop.wrong, answer, go_on = {"a 3"}, shop.server.answer, threading.Event()

    async def hold_the_last_turn(body):
        while len(body["messages"]) > 3 and not go_on.is_set():  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        return answer(body)

    shop.server.answer = hold_the_last_turn
    page = page_as("author")
    page.goto("/")
    page.get_by_role("link", name="Start a gate run").click()
    page.get_by_role("button", name="Start the run").click()
    expect(page.get_by_role("heading", name="Playing: 1 of 2 done")).to_be_visible()
    expect(page.locator(".cell.pass")).to_have_count(3)
    go_on.set()
    expect(page.get_by_role("heading", name="Not ready to ship")).to_be_visible()
    expect(page.locator("[hx-trigger^=every]")).to_have_count(0)
    page.get_by_role("link", name="Turn 3: Failed").click()
    expect(page.locator("#turn-3.focus")).to_be_in_viewport()


def test_a_chart_follows_the_theme_and_leads_to_its_cases(shop, page_as):
    shop.case("a"), shop.case("b")
    run = shop.gate("a 2", "b 3")
    page = page_as()
    page.goto(f"/runs/{run.pk}/analysis/")
    page.locator(_DRAWN).wait_for()
    light = page.evaluate(f"{_CHART}.data.datasets[0].backgroundColor")
    page.emulate_media(color_scheme="dark")
    expect(page.locator(_DRAWN)).to_be_visible()
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    assert page.evaluate(f"{_CHART}.data.datasets[0].backgroundColor") != light
    page.locator("canvas").click(
        position=page.evaluate(f"{_CHART}.getDatasetMeta(0).data[1].getCenterPoint()")
    )
    expect(page.get_by_role("heading", name="Conversations that first fail at turn 2")).to_be_visible()


def test_the_dashboards_are_accessible_and_fit_a_phone(shop, page_as):
    case = shop.case("a", tags=["seals"])
    shop.case("q", 1, known_failure="Later")
    shop.gate(target=making.target(shop.server.url, "Another"))
    a, b = shop.gate(), shop.gate("a 2", "q 1", repeats=2)
    page = page_as(color_scheme="dark", viewport=PHONE)
    runs = (f"{b.pk}/", f"{b.pk}/analysis/", "compare/", f"compare/{a.pk}/{b.pk}/{case.pk}/")
    for url in ("/", "/review/insights/", *(f"/runs/{run}" for run in runs)):
        page.goto(url)
        assert not overhang(page), url
        assert_accessible(page)


def test_a_failure_is_marked_as_known_and_its_run_is_checked_again(shop, page_as):
    shop.case("a", title="Refund"), shop.case("b")
    red = shop.gate("a 2")
    page = page_as("author", viewport=PHONE)
    page.goto(red.get_absolute_url())
    page.get_by_role("link", name="Refund").click()
    page.get_by_role("button", name="Mark as known failure").click()
    expect(page.get_by_label("Turn 2: Must mention S-110")).to_be_checked()
    page.get_by_label("Why it may fail").fill("The new policy is not indexed yet")
    page.get_by_label("Until").fill("2999-01-31")
    page.get_by_role("button", name="Mark it").click()
    assert page.get_by_text("It is excused until").bounding_box()["width"] > PHONE["width"] / 2
    page.goto(red.get_absolute_url())
    page.get_by_text("More", exact=True).click()
    page.get_by_role("button", name="Check again").click()
    expect(page.get_by_text("This run reuses replies")).to_be_visible()
    making.play_waiting()
    expect(page.get_by_text("The earlier replies pass these checks")).to_be_visible()
