from playwright.sync_api import expect

from tests.git import unzipped
from tests.stack import eventually

PAID = "The county hospital has openings for junior nurses on its surgical ward, at 34,000 euros a year."
UNPAID = "Riverside care home is hiring a junior nurse for its day shifts, with a competitive salary."


def test_knowhow_changes_a_later_review_and_git_accepts_the_files(person, stack, database, axe, tmp_path):
    olive = person("Olive")
    page = olive.page
    first = olive.api.post("/api/v1/interests/", {"text": "Who is hiring product designers in Berlin?"})
    olive.api.post(
        f"/api/v1/interests/{first['id']}/guidance/", {"text": "Job posts without a salary are of no use to me."}
    )
    eventually(lambda: olive.api.list("/api/v1/knowhow/"))
    page.goto("/learned/")
    teach = page.locator("#teach")
    teach.get_by_label("Name").fill("Rye alone")
    teach.get_by_label("What it is for").fill("Baking bread")
    teach.get_by_label("What your agent should know").fill("Only rye.")
    teach.get_by_role("button", name="Teach").click()
    expect(page.locator("#pieces")).to_contain_text("Only: rye")
    expect(page.locator("#pieces")).to_contain_text("Must state: salary")
    axe(page)

    for name, note in (("Pavel", PAID), ("Ursula", UNPAID)):
        stack.register(name).post("/api/v1/inputs/", {"text": note})
    with database() as connection:
        eventually(lambda: connection.execute("SELECT count(*) = 2 FROM network_offer WHERE matched").fetchone()[0])
    later = olive.api.post("/api/v1/interests/", {"text": "Any openings for a junior nurse?"})
    page.goto(f"/interests/{later['id']}/")
    page.get_by_role("button", name="Keep a living brief").click()
    expect(page.get_by_text(PAID).first).to_be_visible()
    with database() as connection:
        decided = "SELECT outcome, reason FROM network_contribution WHERE text = %s AND outcome != 'pending'"
        assert eventually(lambda: connection.execute(decided, [UNPAID]).fetchall()) == [("rejected", "ruled-out")]
    assert [finding["text"] for finding in olive.api.list("/api/v1/findings/")] == [PAID]
    page.goto("/activity/")
    expect(page.locator("#knowhow-used")).to_contain_text("Job posts")
    expect(page.locator("#knowhow-used")).not_to_contain_text("Rye alone")

    page.goto("/learned/")
    learned = page.get_by_role("listitem").filter(has_text="Learned by your agent")
    learned.get_by_text("Edit or delete").click()
    learned.get_by_role("button", name="Delete").click()
    page.goto(f"/interests/{later['id']}/")
    expect(page.get_by_text(UNPAID).first).to_be_visible()
    # Switching it off and on brings it up to date without waiting for Beat.
    page.get_by_role("button", name="Stop keeping it current").click()
    page.get_by_role("button", name="Keep a living brief").click()
    page.get_by_role("link", name="Read the brief").click()
    expect(page.locator("#document")).to_contain_text("From Ursula")
    axe(page)

    page.goto("/files/new/")
    page.get_by_label("Name").fill("notes/interview")
    page.get_by_label("Text").fill("Ask about **nights**.")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#document strong")).to_have_text("nights")
    page.goto("/files/")
    axe(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the repository").click()
    git = unzipped(download.value.path().read_bytes(), tmp_path)

    assert git("fsck", "--strict") == git("status", "--porcelain") == ""
    changes = git("log", "--format=%s").splitlines()
    assert len(changes) == sum(file["version"] for file in olive.api.list("/api/v1/artifacts/"))
    assert (changes[0], changes[-1]) == ("Add a file", "Update the living brief")
