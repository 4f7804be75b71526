"""The whole handshake, against a local OpenID provider."""

import oidc_provider_mock
import pytest
import requests
from allauth.socialaccount.providers.google import views
from django.test import Client

from network.models import User
from network.sign_in.invitations import issue_invitation
from network.users import disable_user
from tests.cast import UserFactory
from tests.plants import signed_in

pytestmark = pytest.mark.django_db


@pytest.fixture(scope="module")
def provider():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        patch.setenv("no_proxy", "localhost")
        with oidc_provider_mock.run_server_in_thread() as server:
            url = f"http://localhost:{server.server_port}"
            patch.setattr(views, "ID_TOKEN_ISSUER", url)
            patch.setattr(views.GoogleOAuth2Adapter, "authorize_url", f"{url}/oauth2/authorize")
            patch.setattr(views.GoogleOAuth2Adapter, "access_token_url", f"{url}/oauth2/token")
            yield url


@pytest.fixture
def google(provider, settings):
    """Goes through Google as `subject`, and returns Lucid's answer and whom the browser is then signed in as."""
    settings.LUCID_GOOGLE, settings.LUCID_GOOGLE_DOMAIN = True, "example.org"
    app = {"APPS": [{"client_id": "lucid", "secret": "secret"}]}
    settings.SOCIALACCOUNT_PROVIDERS = {"google": settings.SOCIALACCOUNT_PROVIDERS["google"] | app}

    def sign_in(subject, *, start="/accounts/google/login/", browser=None, form=None, action="", **claims):
        browser = browser or Client()
        claims = {"email": "ada@example.org", "email_verified": True, "name": "Ada", **claims}
        requests.put(f"{provider}/users/{subject}", json=claims).raise_for_status()
        leaving = browser.post(start, {"google": "", **(form or {})})["Refresh"].partition("url=")[2]
        back = requests.post(leaving, {"sub": subject, "action": action}, allow_redirects=False)
        response = browser.get(back.headers["Location"])
        return response, User.objects.filter(pk=browser.session.get("_auth_user_id")).first()

    return sign_in


def test_identity_is_the_subject_and_never_the_address(google):
    by_link = UserFactory(email="ada@example.org")
    _, ada = google("1", hd="example.org")
    _, renamed = google("1", hd="example.org", email="ada.king@example.org")
    _, successor = google("2", hd="example.org")

    assert (ada.display_name, ada.email, ada.is_staff) == ("Ada", "ada@example.org", False)
    assert renamed == ada
    assert len({by_link, ada, successor} - {None}) == 3


@pytest.mark.parametrize(("domain", "claims"), [("example.org", {}), ("example.org", {"hd": "other.org"}), ("", {})])
def test_sign_up_is_closed_without_the_workspace_claim(google, settings, domain, claims):
    settings.LUCID_GOOGLE_DOMAIN = domain
    response, user = google("1", **claims)

    assert (response.status_code, user, User.objects.count()) == (403, None, 0)


def test_an_invitation_admits_any_google_account_once(google):
    link = issue_invitation(inviter=UserFactory(is_staff=True))
    _, guest = google("1", start=link, email="guest@elsewhere.example", email_verified=False)

    assert (guest.email, google("1")[1]) == ("", guest)
    assert Client().get(link).status_code == 410


def test_a_member_connects_google_unless_it_is_someone_elses(google, owner, peer):
    google("1", start="/ways-in/google/connect/", browser=signed_in(owner))
    response, still = google("1", start="/ways-in/google/connect/", browser=signed_in(peer))

    assert (response.status_code, still) == (409, peer)
    assert google("1")[1] == owner
    signed_in(owner).post("/ways-in/google/disconnect/")
    assert google("1")[1] is None


def test_a_disabled_member_is_told(google):
    disable_user(user=google("1", hd="example.org")[1])
    response, user = google("1", hd="example.org")

    assert ("disabled" in response.text, user) == (True, None)


@pytest.mark.parametrize(("wanted", "reached"), [("/outbox/", "/outbox/"), ("//elsewhere.example/", "/")])
def test_signing_in_leads_on_only_to_lucids_pages(google, wanted, reached):
    assert google("1", hd="example.org", form={"next": wanted})[0].url == reached


def test_a_cancelled_or_unasked_callback_signs_nobody_in(google):
    response, user = google("1", hd="example.org", action="deny")

    assert (response.status_code, user) == (400, None)
    assert Client().get("/accounts/google/login/callback/?code=1&state=2").status_code == 400


def test_without_credentials_there_is_no_google(client):
    assert "Google" not in client.get("/sign-in/").text
    assert client.post("/accounts/google/login/").status_code == 404
    assert client.get("/accounts/google/login/callback/").status_code == 404
