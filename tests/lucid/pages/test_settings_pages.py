import pytest

from lucid.pages.welcome import record_consent
from network.models import User
from network.tokens import find_token
from tests.cast import UserFactory


@pytest.fixture(autouse=True)
def _signed_in(client, owner):
    client.force_login(owner)


def test_the_first_visit_comes_first_and_needs_consent(client, owner):
    assert [client.get(address).url for address in ("/", "/ask/", "/tell/")] == ["/welcome/"] * 3

    refused = client.post("/welcome/", {"display_name": "Olivia"})
    assert refused.status_code == 400
    assert 'value="Olivia"' in refused.text
    owner.refresh_from_db()
    assert (owner.display_name, owner.consented_at) == ("Olive", None)

    client.post("/welcome/", {"display_name": "Olivia", "consent": "on", "time_zone": "Nowhere"})
    owner.refresh_from_db()
    assert (owner.display_name, owner.time_zone) == ("Olivia", "UTC")
    assert client.get("/").status_code == 200


def test_settings_are_saved_whole_or_not_at_all(client, owner):
    typed = {"display_name": "Olivia", "private_context": "Retired", "never_share": "Atlas\r\n\r\nElm Row"}

    assert client.post("/settings/save/", typed | {"time_zone": "Nowhere", "page": "/settings/"}).status_code == 400
    assert User.objects.get(pk=owner.pk).display_name == "Olive"

    client.post("/settings/save/", typed | {"time_zone": "Europe/Oslo", "sharing": "ask"})
    saved = User.objects.values_list("display_name", "private_context", "never_share", "time_zone", "sharing")
    assert saved.get(pk=owner.pk) == ("Olivia", "Retired", ["Atlas", "Elm Row"], "Europe/Oslo", "ask")


def test_a_token_is_shown_once_switched_and_revoked(client, owner):
    secret = client.post("/settings/tokens/", {"name": "Laptop"}).context["secret"]
    assert client.post("/settings/tokens/", {"name": "Laptop"}).status_code == 409
    assert secret not in client.get("/settings/tokens/").text
    token = owner.tokens.get()
    assert not token.may_share

    client.post(f"/settings/tokens/{token.pk}/allow/", {"may_share": "yes"})
    assert find_token(secret).may_share
    client.post(f"/settings/tokens/{token.pk}/revoke/")
    assert find_token(secret) is None


def test_an_account_is_not_deleted_without_the_word(client, owner):
    assert client.post("/settings/delete/", {"confirmation": "yes"}).status_code == 400
    assert User.objects.get(pk=owner.pk).is_active


def test_the_demo_suggests_interests_and_only_staff_remove_it(client, owner):
    record_consent(user=owner)
    kept = UserFactory(kind="synthetic", registration_key="other-1")
    assert client.get("/").context["demo"] is None
    UserFactory(kind="synthetic", registration_key="demo-1")
    first, *rest = client.get("/").context["demo"].starters

    client.post("/ask/save/", {"text": first})
    assert client.get("/").context["demo"].starters == rest

    assert client.post("/settings/demo/remove/").status_code == 403
    User.objects.filter(pk=owner.pk).update(is_staff=True)
    client.post("/settings/demo/remove/")
    assert set(User.objects.all()) == {owner, kept}
