from playwright.sync_api import expect

from tests.support.provider import running
from tests.support.services import free_port


def test_people_sign_in_at_the_provider_and_by_a_link_when_it_is_down(installation, new_page):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with running() as provider:
        site = installation(
            **provider.register(url), CONVLAB_OIDC_ROLES="admin=leads", CONVLAB_PASSWORDS="off"
        )
        site.start("serve", "--port", port)
        provider.knows("k1", email="kim@example.com", email_verified=True, groups=["leads"])
        page = new_page(url)
        # The provider's own page would fetch a stylesheet from the internet.
        page.route(lambda address: address.startswith("https:"), lambda route: route.abort())
        page.goto("/settings/audit/")
        expect(page.get_by_label("Password")).to_have_count(0)
        page.get_by_role("link", name="Use your company account").click()
        page.get_by_placeholder("sub").fill("k1")
        page.get_by_role("button", name="Authorize").click()
        expect(page.get_by_text("Got the roles Admin from the provider's groups")).to_be_visible()

    page.context.clear_cookies()
    page.goto("/")
    page.get_by_role("link", name="Use your company account").click()
    expect(page.get_by_text("Nothing answers at")).to_be_visible()
    page.goto(site.run("link", "kim@example.com").stdout.strip())
    page.get_by_role("button", name="Sign in").click()
    page.goto("/settings/account/")
    expect(page.get_by_text("You need none here")).to_be_visible()
