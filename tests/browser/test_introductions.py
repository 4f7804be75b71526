from playwright.sync_api import expect

from tests.cast import INTEREST, NOTE
from tests.stack import eventually


def test_two_people_talk_connect_and_block(person, axe):
    olive, pavel = person("Olive"), person("Pavel")
    pavel.api.post("/api/v1/inputs/", {"text": NOTE})
    olive.api.post("/api/v1/interests/", {"text": INTEREST})
    (finding,) = eventually(lambda: olive.api.list("/api/v1/findings/"))
    asker, peer = olive.page, pavel.page

    asker.goto(f"/findings/{finding['id']}/")
    asker.get_by_label("Ask a follow-up question").fill("Do they also fix overlockers? Write to olive@example.org.")
    asker.get_by_role("button", name="Send the question").click()
    expect(asker.get_by_text("This is what left.")).to_be_visible()
    expect(asker.locator("del")).to_contain_text("olive@example.org")

    expect(peer.locator("#new-messages")).to_contain_text("Do they also fix overlockers?")
    peer.get_by_role("link", name="Open the conversation").click()
    expect(peer.get_by_text(NOTE)).to_be_visible()
    peer.get_by_label("Your message").fill("Yes, but bring your own thread.")
    peer.get_by_role("button", name="Send", exact=True).click()
    expect(asker.get_by_text("Yes, but bring your own thread.")).to_be_visible()

    asker.locator("summary", has_text="Ask to connect").click()
    asker.get_by_label("How can they reach you?").fill("Desk 12")
    asker.get_by_role("button", name="Ask to connect").click()
    expect(peer.get_by_role("heading", name="They would like to connect")).to_be_visible()
    assert not [secret for secret in ("Olive", "olive@", "Desk 12") if secret in peer.content()]
    axe(peer)
    peer.get_by_label("How can they reach you?").fill("pavel@example.org")
    peer.get_by_role("button", name="Agree to connect").click()
    expect(peer.get_by_role("heading", name="Olive")).to_be_visible()
    expect(peer.get_by_text("Desk 12")).to_be_visible()
    expect(asker.get_by_text("pavel@example.org")).to_be_visible()

    asker.goto(f"/findings/{finding['id']}/")
    expect(asker.get_by_text("Yes, but bring your own thread.")).to_be_visible()
    axe(asker)
    asker.locator("summary", has_text="Block").click()
    asker.get_by_role("button", name="Block Pavel").click()
    asker.locator("main").get_by_role("link", name="Settings").click()
    expect(asker.locator("#blocked")).to_contain_text("Pavel")
    asker.get_by_role("button", name="Unblock").click()
    expect(asker.locator("#blocked")).to_contain_text("Nobody.")
