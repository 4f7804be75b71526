import hashlib
import hmac
import json
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.stack import NOTE, reach_a_finding

SECRET = "a secret that both ends know"


def test_a_github_delivery_and_a_weekly_slot_set_triggers_off(person, stack, axe):
    olive = person("Olive")
    page = olive.page
    hook = olive.api.post("/api/v1/webhooks/", {"name": "Repository", "scheme": "github", "secret": SECRET})

    def deliver(event, action, title):
        body = {"action": action, "issue": {"number": 1, "title": title}}
        signature = hmac.new(SECRET.encode(), json.dumps(body).encode(), hashlib.sha256).hexdigest()
        headers = {"X-GitHub-Event": event, "X-GitHub-Delivery": title, "X-Hub-Signature-256": f"sha256={signature}"}
        stack.client.post(urlsplit(hook["url"]).path, body, headers=headers)

    def begin(name, intent):
        page.goto("/triggers/")
        page.get_by_label("Name", exact=True).fill(name)
        page.get_by_label("What should your agent do?").fill(intent)

    begin("New issues", "Let me know")
    page.get_by_label("When", exact=True).select_option("event")
    expect(page.get_by_label("Time of day")).to_be_hidden()
    page.get_by_label("Event", exact=True).select_option("repository")
    page.get_by_label("Only if").fill("payload.action = opened\nheaders.x-github-event = issues")
    page.get_by_role("button", name="Make it").click()
    expect(page.locator("#understood")).to_contain_text("Notify you")
    deliver("issues", "closed", "Wrong action")
    deliver("issue_comment", "opened", "Wrong event")
    deliver("issues", "opened", "The needle jams")
    # Events are considered in order, so by now the first two have been passed over.
    expect(page.locator("#runs li").filter(has_text="The needle jams")).to_contain_text("Notified you.")
    expect(page.locator("#runs li")).to_have_count(1)
    axe(page)

    reach_a_finding(stack.register("Pavel"), olive.api)
    begin("Weekly brief", "Write me a brief of this week's findings")
    page.get_by_role("button", name="Make it").click()
    expect(page.locator("#about")).to_contain_text("At 09:00 on Monday")
    slot = datetime.now(UTC) + timedelta(seconds=5)
    weekly = olive.api.patch(f"/api/v1{urlsplit(page.url).path}", {"cron": [f"{slot:%S %M %H * * %w}"]})
    first, second, _ = map(datetime.fromisoformat, weekly["next_runs"])
    assert second - first == timedelta(weeks=1)
    expect(page.locator("#runs")).to_contain_text("Wrote a brief")
    page.goto("/triggers/")
    expect(page.locator("#triggers li").first).to_contain_text("Done")
    axe(page)
    (brief,) = olive.api.list("/api/v1/artifacts/")
    page.goto(f"/files/{brief['id']}/")
    expect(page.get_by_text(NOTE)).to_be_visible()
