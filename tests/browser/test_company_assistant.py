"""A case for a signed-in customer, with checks made from the reply's source and field."""

from playwright.sync_api import expect

from runs.models import Target
from runs.targets.base import Secrets
from tests.support import making
from tests.support.company import CLIENT_SECRET
from tests.support.looks import assert_accessible


def test_a_customer_is_given_and_a_click_makes_a_check(page_as, company, worker):
    target = Target(name="Company", settings=company.settings())
    target.set_secrets(Secrets(client_secret=CLIENT_SECRET))
    target.save()
    turn = {"user": "How is {{var.order}} billed?", "expect": [{"mentions": "monthly"}]}
    case = making.case(making.suite(), "billing", turn, frozen=False)
    page = page_as("author")
    page.goto(case.get_absolute_url())
    dialog, try_it = page.get_by_role("dialog"), page.get_by_role("button", name="Try it")

    try_it.click()
    expect(page.get_by_text("The target needs the variable “customer”")).to_be_visible()
    page.get_by_text("Variables and further checks", exact=True).click()
    page.get_by_role("button", name="Change the variables").click()
    dialog.get_by_label("Variables, one on each line").fill("customer = C-42")
    dialog.get_by_role("button", name="Save").click()
    expect(page.locator("#editor-variables")).to_contain_text("C-42")
    try_it.click()
    expect(page.get_by_text("Retrieved but misused: “monthly”")).to_be_visible()

    for sentence in ("Must cite tariff-premium", "The field handover must be false"):
        page.get_by_title(sentence).click()
        dialog.get_by_role("button", name="Add", exact=True).click()
        expect(page.locator(".checks li.pass", has_text=sentence)).to_be_visible()
    assert_accessible(page)
