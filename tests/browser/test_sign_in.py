from playwright.sync_api import expect


def test_the_local_link_takes_one_click_and_an_invited_person_joins(stack, new_page, axe):
    link = stack.manage("open").strip()
    page = new_page(stack)
    page.goto(link, wait_until="commit")
    page.wait_for_url(lambda url: "/sign-in/" not in url)

    page.goto("/invitations/")
    page.get_by_label("E-mail addresses").fill("Bo <bo@example.org>; bo@example.org")
    page.get_by_role("button", name="Make a link for each").click()
    invitation = page.get_by_label("Send them this link").input_value()
    axe(page)
    for address in ("/ways-in/", "/admin/", "/admin/network/user/"):
        page.goto(address)
        axe(page)

    guest = new_page(stack)
    guest.goto(link)
    expect(guest.get_by_role("heading")).to_have_text("This link no longer works")
    axe(guest)
    guest.goto(invitation)
    axe(guest)
    guest.get_by_role("button", name="Join").click()
    guest.wait_for_url("/welcome/")

    page.goto("/admin/network/user/?q=bo@example.org")
    page.locator(".action-select").check()
    page.get_by_label("Action:").select_option("retire")
    page.get_by_role("button", name="Go").click()
    page.get_by_role("button", name="Retire and erase").click()
    expect(page.get_by_text("Retired: 1.")).to_be_visible()
    guest.goto("/")
    expect(guest.get_by_role("heading")).to_have_text("Sign in")
