import re
import runpy
import threading
from datetime import timedelta

import pytest
import time_machine
from allauth.socialaccount.models import SocialAccount
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from django.utils import timezone

from lucid.settings import sign_in
from network.models import User
from network.refusals import Conflict
from network.sign_in.invitations import accept_invitation, issue_invitation
from network.tokens import issue_sign_in_link
from network.users import disable_user
from tests.cast import UserFactory, together
from tests.plants import signed_in
from tests.smtp import smtp  # noqa: F401
from tests.stack import free_port

pytestmark = pytest.mark.django_db


def name_of(browser):
    return browser.get("/api/v1/me/").json().get("display_name")


def following(link):
    browser = Client()
    browser.post(link)
    return browser


def later(**time):
    return time_machine.travel(timezone.now() + timedelta(**time))


@pytest.fixture
def inviter():
    return UserFactory(display_name="Ada", is_staff=True)


def test_only_a_post_uses_a_link_up(owner, client):
    link = issue_sign_in_link(user=owner)
    assert (client.head(link).status_code, client.get(link).status_code, name_of(client)) == (200, 200, None)
    assert Client(enforce_csrf_checks=True).post(link).status_code == 403

    assert name_of(following(link)) == "Olive"
    again = client.post(link)
    assert (again.status_code, "lucid open" in again.text, name_of(client)) == (410, True, None)


def test_links_and_invitations_expire(owner, inviter):
    link, invitation = issue_sign_in_link(user=owner), issue_invitation(inviter=inviter)
    with later(days=15):
        assert [Client().post(address).status_code for address in (link, invitation)] == [410, 410]


def test_a_session_lasts_while_it_is_used(owner):
    used, unused = following(issue_sign_in_link(user=owner)), following(issue_sign_in_link(user=owner))
    with later(days=80):
        used.get("/ways-in/")
    with later(days=160):
        assert (name_of(used), name_of(unused)) == ("Olive", None)


def test_a_member_adds_a_device_and_signs_it_out(owner):
    browser = signed_in(owner)
    phone = following(re.search(r'id="link".+?value="(.+?)"', browser.post("/ways-in/link/").text)[1])
    assert name_of(phone) == "Olive"
    browser.post("/ways-in/sign-out-elsewhere/")
    assert (name_of(browser), name_of(phone)) == ("Olive", None)


def test_a_link_admits_as_many_as_it_has_places(inviter):
    link = re.search(r'value="(http.+?)"', signed_in(inviter).post("/invitations/", {"places": "2"}).text)[1]
    Client().get(link)
    signed_in(inviter).post(link)

    assert [name_of(following(link)) for _ in range(3)] == ["New member", "New member", None]


@pytest.mark.django_db(transaction=True)
def test_two_cannot_take_the_last_place(inviter):
    issue_invitation(inviter=inviter)
    invitation = inviter.invitations.get()

    def join():
        try:
            return bool(accept_invitation(invitation_id=invitation.pk))
        except Conflict:
            return False

    assert sorted(together(join, join)) == [False, True]


def test_an_invitation_ends_when_withdrawn_or_its_inviter_is_disabled(inviter):
    withdrawn, orphaned = issue_invitation(inviter=inviter), issue_invitation(inviter=inviter)
    signed_in(inviter).post(f"/invitations/{inviter.invitations.earliest('created_at').pk}/withdraw/")
    assert [Client().get(link).status_code for link in (withdrawn, orphaned)] == [410, 200]
    disable_user(user=inviter)
    assert Client().get(orphaned).status_code == 410


def test_a_pasted_list_is_mailed_and_what_fails_is_handed_back(inviter, smtp):  # noqa: F811
    UserFactory(email="old@example.org")
    smtp.refused.add("typo@example.org")
    people = "typo@example.org; Zoë <zoe@example.org>, ZOE@example.org\nold@example.org"
    page = signed_in(inviter).post("/invitations/", {"people": people}).text

    assert [mail["To"] for mail in smtp.messages] == ["zoe@example.org"]
    assert "Already a member" in page
    assert name_of(following(smtp.link_for("zoe@example.org"))) == "Zoë"
    following(*re.findall(r'value="(http.+?)"', page))
    assert User.objects.filter(email="typo@example.org").exists()


def test_with_the_mail_server_down_the_links_are_shown(inviter, smtp, settings):  # noqa: F811
    settings.EMAIL_PORT = free_port()
    page = signed_in(inviter).post("/invitations/", {"people": "a@example.org b@example.org"}).text

    assert len(re.findall(r'value="http', page)) == 2


def test_a_bad_list_invites_nobody_and_stays_in_the_form(inviter):
    page = signed_in(inviter).post("/invitations/", {"people": "a@example.org\nb@example"})

    assert (page.status_code, "a@example.org\nb@example<" in page.text, inviter.invitations.count()) == (400, True, 0)


@pytest.mark.django_db(transaction=True)
def test_asking_for_a_link_does_not_tell_who_is_a_member(smtp, settings):  # noqa: F811
    settings.LUCID_GOOGLE = True
    UserFactory(display_name="Olive", email="olive@example.org")
    SocialAccount.objects.create(user=UserFactory(email="google@example.org"), provider="google", uid="1")
    addresses = ("Olive@example.org ", "nobody@example.org", "google@example.org")
    pages = {Client().post("/sign-in/", {"email": address}).text for address in addresses}
    for thread in threading.enumerate():
        if thread.name == "sign-in-mail":
            thread.join()

    assert (len(pages), [mail["To"] for mail in smtp.messages]) == (1, ["olive@example.org"])
    assert name_of(following(smtp.link_for("olive@example.org"))) == "Olive"


def test_an_address_counts_once_its_own_user_confirms_it(owner, peer, smtp):  # noqa: F811
    browser = signed_in(owner)
    browser.post("/ways-in/address/", {"email": "olive@example.org"})
    link = smtp.link_for("olive@example.org")
    assert (browser.get(link).status_code, signed_in(peer).post(link).status_code) == (200, 410)
    assert not User.objects.exclude(email="").exists()

    browser.post(link)
    assert User.objects.get(email="olive@example.org") == owner


def test_the_smtp_url_is_read(monkeypatch):
    monkeypatch.setenv("LUCID_SMTP_URL", "smtp+tls://me%40example.org:p%2F+1@smtp.example.org")
    with pytest.raises(ImproperlyConfigured, match="LUCID_FROM_EMAIL"):
        runpy.run_path(sign_in.__file__)
    monkeypatch.setenv("LUCID_FROM_EMAIL", "lucid@example.org")
    read = runpy.run_path(sign_in.__file__)

    names = ("EMAIL_HOST_USER", "EMAIL_HOST_PASSWORD", "EMAIL_PORT", "EMAIL_USE_TLS", "LUCID_MAIL")
    assert [read[name] for name in names] == ["me@example.org", "p/+1", 587, True, True]
