from tests.cast import api
from tests.plants import signed_in

JSON = {"content_type": "application/json"}
PIECE = {"name": "Salaries", "description": "Job posts", "body": "Must state a salary. Use <b>judgment</b>."}


def test_writing_editing_and_deleting_on_the_page(owner, settings):
    client, form = signed_in(owner), {**PIECE, "page": "/learned/", "key": "once"}
    client.post("/learned/add/", form)
    page = client.post("/learned/add/", form, follow=True).text
    piece = owner.knowhow.get()
    assert "reads this as: Must state: salary" in page
    assert "cannot act on “Use &lt;b&gt;judgment" in page
    assert "<b>" not in page
    settings.LUCID_BRAIN = "openai"
    assert "cannot act on" not in client.get("/learned/").text

    refused = client.post(f"/learned/{piece.pk}/edit/", {**form, "name": " ", "body": "Kept as typed"})
    assert (refused.status_code, "Kept as typed" in refused.text) == (400, True)
    client.post(f"/learned/{piece.pk}/edit/", {**form, "body": "No agencies."})
    assert owner.knowhow.get().body == "No agencies."

    client.post(f"/learned/{piece.pk}/delete/")
    assert set(owner.events.filter(subject=piece.pk).values_list("text", flat=True)) == {""}
    assert not owner.knowhow.exists()


def test_the_api(owner, settings):
    client = api(owner)
    made = client.post("/api/v1/knowhow/", PIECE, **JSON)
    address = f"/api/v1/knowhow/{made.json()['id']}/"
    assert (made.status_code, made.json()["by_agent"]) == (201, False)

    edited = client.patch(address, {"body": "No agencies."}, **JSON).json()
    assert (edited["name"], edited["reading"]) == ("Salaries", {"acts_on": ["Not: agencies"], "cannot_act_on": []})
    assert client.get("/api/v1/knowhow/").json()["results"] == [edited]
    assert client.patch(address, {"body": "x" * (settings.LUCID_MAX_KNOWHOW + 1)}, **JSON).status_code == 413
    settings.LUCID_KNOWHOW_PER_USER = 1
    assert client.post("/api/v1/knowhow/", PIECE, **JSON).status_code == 413
    assert client.delete(address).status_code == 204
