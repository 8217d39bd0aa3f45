from playwright.sync_api import expect


def test_an_invited_reviewer_gets_in_and_is_shut_out_again(page_as, new_page, live_server):
    admin = page_as("admin")
    admin.goto("/settings/people/")
    admin.get_by_label("User name").fill("kim")
    admin.get_by_role("checkbox", name="Reviewer").check()
    admin.get_by_role("button", name="Make an invitation link").click()

    kim = new_page(live_server.url)
    kim.goto(admin.get_by_label("Sign-in link").input_value())
    kim.get_by_role("button", name="Sign in").click()
    kim.get_by_label("New password", exact=True).fill("a long phrase")
    kim.get_by_label("New password again").fill("a long phrase")
    kim.get_by_role("button", name="Save password").click()
    expect(kim.get_by_text("Your password is saved.")).to_be_visible()

    admin.get_by_role("link", name="Back to people").click()
    admin.get_by_role("link", name="kim").click()
    admin.get_by_role("button", name="Deactivate").click()
    admin.get_by_role("button", name="Deactivate and sign out").click()
    expect(admin.get_by_text("Deactivated")).to_be_visible()
    kim.reload()
    expect(kim.get_by_role("heading", name="Sign in")).to_be_visible()
