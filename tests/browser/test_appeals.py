from playwright.sync_api import expect

from tests.stack import eventually

REQUEST = "I need to get a conference poster laminated by Friday."
ANSWER = "The copy shop by the station laminates conference posters overnight."


def test_an_unanswered_request_finds_someone_who_knows(person, database, axe):
    olive, pavel = person("Olive"), person("Pavel")
    interest = olive.api.post("/api/v1/interests/", {"text": REQUEST})
    asker, helper = olive.page, pavel.page
    asker.goto(f"/interests/{interest['id']}/")
    expect(asker.get_by_role("button", name="Ask a few people too")).to_be_visible()
    with database() as connection:
        connection.execute("UPDATE network_request SET created_at = created_at - interval '2 hours'")
    asker.get_by_role("button", name="Ask a few people too").click()
    expect(asker.get_by_role("button", name="Stop showing it")).to_be_visible()

    eventually(lambda: pavel.api.list("/api/v1/appeals/"))
    helper.reload()
    expect(helper.locator("#can-you-help")).to_contain_text(REQUEST)
    assert "Olive" not in helper.content()
    axe(helper)
    helper.get_by_label("What do you know?").fill(ANSWER)
    helper.get_by_role("button", name="Send my answer").click()
    expect(helper.get_by_text("This is what left")).to_be_visible()
    expect(asker.get_by_text(ANSWER).first).to_be_visible()
