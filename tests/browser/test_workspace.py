"""Two people, from the first visit to deletion, and what only a browser can show."""

import json
import zipfile

from playwright.sync_api import expect

from tests.cast import INTEREST, NOTE, OTHER_NOTES

PHONE = "+44 7700 900123"


def press(page, name):
    expect(page.locator("form[aria-busy]")).to_have_count(0)
    page.get_by_role("button", name=name, exact=True).click()


def go(page, name):
    page.get_by_role("navigation", name="Main").get_by_role("link", name=name).click()


def expect_progress(page, progress):
    expect(page.locator(".progress")).to_have_attribute("data-progress", progress)


def tell(page, text, sharing=None):
    go(page, "Tell")
    page.get_by_label("What have you noticed?").fill(text)
    if sharing:
        page.locator(".sharing summary").click()
        page.get_by_label(sharing).check()
    press(page, "Tell my agent")
    expect(page.locator("#told li").first).to_contain_text(text)
    expect(page.get_by_label("What have you noticed?")).to_have_value("")


def agree(page):
    page.get_by_label("Lucid may store").check()
    press(page, "Continue")


def test_two_people_from_the_first_visit_to_deletion(person, stack, axe):
    owner, peer = person("Olive", consented=False, timezone_id="Europe/Oslo"), person("Pavel", consented=False)
    olive, pavel = owner.page, peer.page

    # She asks, and sees what would leave.
    axe(olive)
    agree(olive)
    olive.get_by_label("What are you looking for?").fill(f"{INTEREST} Ring me on {PHONE}.")
    press(olive, "See what would be shared")
    expect(olive.locator("del")).to_contain_text(PHONE)
    expect(olive.get_by_label("The request that would leave")).to_have_value(INTEREST)
    axe(olive)
    press(olive, "Save and ask")
    olive.get_by_role("link", name="Skip for now").click()
    olive.get_by_role("link", name=INTEREST).click()
    expect_progress(olive, "waiting-for-network")
    expect(olive.locator("#request .words")).to_have_text(INTEREST)
    interest = olive.url
    assert owner.api.get("/api/v1/me/")["time_zone"] == "Europe/Oslo"

    # He gives, and her page shows it without a reload.
    agree(pavel)
    pavel.get_by_role("link", name="Skip for now").click()
    pavel.get_by_label("What could you help others with?").fill(NOTE)
    press(pavel, "Finish")
    expect_progress(olive, "finding-reported")
    expect(olive.locator(".finding .words")).to_have_text(NOTE)

    # Provenance and feedback.
    olive.get_by_role("link", name="How it reached you").click()
    expect(olive.locator(".path > li")).to_contain_text([INTEREST, "Their agent replied", "It started with Pavel"])
    olive.get_by_label("Say why").fill("Free is good.")
    press(olive, "Useful")
    expect(olive.get_by_role("button", name="Useful", exact=True)).to_have_attribute("aria-pressed", "true")
    expect(olive.locator(".said")).to_contain_text("Free is good.")
    axe(olive)
    go(pavel, "Activity")
    expect(pavel.locator(".helped")).to_contain_text(NOTE)
    expect(pavel.locator("main")).not_to_contain_text("Olive")
    axe(pavel)

    # Guidance rewrites the note, and a check follows it through.
    olive.goto(interest)
    olive.get_by_label("Correct your agent").fill("Nothing over 50 euros.")
    press(olive, "Correct it")
    expect(olive.locator("#working-note")).to_contain_text("50 euros")
    expect(olive.locator("#follow-through li")).to_contain_text(["over 50 euros", "rewrote", "has not asked again"])
    press(olive, "Ask again")
    expect(olive.locator("#follow-through")).to_contain_text("It asked again")
    expect_progress(olive, "waiting-for-network")

    # His next answer waits for his approval, and then for her paused agent.
    owner.api.post("/api/v1/agent/pause/")
    tell(pavel, OTHER_NOTES[1], sharing="Ask me first")
    go(pavel, "Outbox")
    expect(pavel.locator("#waiting blockquote")).to_have_text(INTEREST)
    expect(pavel.locator("main")).not_to_contain_text("Olive")
    axe(pavel)
    approved = OTHER_NOTES[1].replace("your door", "your home")
    pavel.get_by_label("What would leave").fill(approved)
    press(pavel, "Approve and send")
    expect(pavel.locator("#waiting")).to_have_count(0)
    expect_progress(olive, "messages-pending-review")
    owner.api.post("/api/v1/agent/resume/")
    expect(olive.locator("#follow-through li").last).to_contain_text(approved)

    # What she has ruled out is read, and not reported.
    press(olive, "Ask again")
    expect(olive.locator("#history li")).to_have_count(2)
    tell(pavel, "Needle Hospital repairs broken sewing machines for 120 euros.")
    expect_progress(olive, "reviewed-without-finding")

    # Of seven earlier requests, the latest five are shown.
    for _ in range(5):
        with olive.expect_response(lambda response: response.request.method == "POST"):
            press(olive, "Ask again")
        stack.settle()
    assert sum(message["role"] == "request" for message in owner.api.list("/api/v1/outbox/")) == 8
    olive.reload()
    olive.get_by_text("Earlier requests (5)").click()
    expect(olive.locator("#history li")).to_have_count(5)
    axe(olive)

    # The rest of the progress states, and approving a request.
    olive.goto("/settings/")
    press(olive, "Pause my agent")
    expect(olive.get_by_role("button", name="Resume")).to_be_visible()
    go(olive, "Ask")
    olive.get_by_label("What are you looking for?").fill("A long ladder to borrow")
    press(olive, "See what would be shared")
    olive.get_by_label("Ask me first").check()
    press(olive, "Save and ask")
    expect_progress(olive, "preparing")
    owner.api.post("/api/v1/agent/resume/")
    expect_progress(olive, "awaiting-approval")
    press(olive, "Approve and send")
    expect_progress(olive, "waiting-for-network")
    press(olive, "Pause")
    expect_progress(olive, "not-shared")

    # He takes his data and leaves. Her findings stay, without his name.
    pavel.goto("/settings/")
    with pavel.expect_download() as download:
        pavel.get_by_role("link", name="Export everything").click()
    with zipfile.ZipFile(download.value.path()) as export:
        assert json.loads(export.read("inputs.json"))[0]["text"] == NOTE
    pavel.get_by_role("link", name="Delete my account").click()
    pavel.get_by_label("to confirm").fill("delete")
    press(pavel, "Delete my account")
    expect(pavel.get_by_role("status")).to_have_text("Your account has been deleted.")
    peer.api.get("/api/v1/me/", expect=401)
    olive.goto("/findings/")
    expect(olive.locator(".finding")).to_contain_text(["A former user"] * 2)


def test_a_change_arrives_without_disturbing_typing_focus_or_an_open_disclosure(person):
    owner = person("Olive")
    page = owner.page
    go(page, "Tell")
    page.locator(".sharing summary").click()
    page.get_by_label("Ask me first").check()
    page.get_by_label("What have you noticed?").fill("Half a ught")
    for _ in "ught":
        page.keyboard.press("ArrowLeft")

    told = owner.api.post("/api/v1/inputs/", {"text": NOTE})
    expect(page.locator("#told")).to_contain_text("Offered as written")

    page.keyboard.type("tho")
    expect(page.get_by_label("What have you noticed?")).to_have_value("Half a thought")
    expect(page.get_by_label("Ask me first")).to_be_checked()
    expect(page.get_by_label("Ask me first")).to_be_visible()

    # The same outside a form, when the very list that holds the focus grows.
    page.reload()
    page.locator(".sharing summary").click()
    link = page.locator(f"#input-{told['id']} a")
    link.focus()
    owner.api.post("/api/v1/inputs/", {"text": OTHER_NOTES[0]})
    expect(page.locator("#told li")).to_contain_text([OTHER_NOTES[0], NOTE])
    expect(link).to_be_focused()
    expect(page.get_by_label("Ask me first")).to_be_visible()


def test_a_refusal_keeps_what_was_typed_with_scripts_and_without(person, stack, new_page):
    with_scripts = person("Olive").page
    without = new_page(stack, java_script_enabled=False, storage_state=with_scripts.context.storage_state())
    too_long = "word " * 4001

    for page in (with_scripts, without):
        page.goto("/tell/")
        page.get_by_label("What have you noticed?").fill(too_long)
        press(page, "Tell my agent")
        expect(page.get_by_role("alert")).to_contain_text("the limit is 20,000")
        expect(page.get_by_label("What have you noticed?")).to_have_value(too_long)

        page.get_by_label("What have you noticed?").fill("Shorter")
        press(page, "Tell my agent")
        expect(page.get_by_role("alert")).to_have_count(0)
    expect(without.locator("#told li")).to_have_count(2)


def test_every_other_page_passes_axe_and_fits_a_phone_in_the_dark(person, axe):
    owner, peer = person("Olive", color_scheme="dark", viewport={"width": 360, "height": 700}), person("Pavel")
    peer.api.post("/api/v1/inputs/", {"text": f"{NOTE} https://example.org/{'long' * 40}"})
    told = owner.api.post("/api/v1/inputs/", {"text": f"I have a ladder to lend. Ring me on {PHONE}."})
    interest = owner.api.post("/api/v1/interests/", {"text": INTEREST})
    page = owner.page
    expect(page.locator(".finding")).to_be_visible()

    lists = ["", "ask/", "tell/", "findings/", "outbox/", "more/", "welcome/tell/", "nowhere/"]
    own = [f"tell/{told['id']}/", f"interests/{interest['id']}/", "settings/", "settings/tokens/", "settings/delete/"]
    for address in lists + own:
        page.goto(f"/{address}")
        axe(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address
