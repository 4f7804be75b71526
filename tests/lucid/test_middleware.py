import html
import re

import pytest
import time_machine
from django.db import connection
from django.http import HttpResponse
from django.test import Client
from django.urls import path
from django.utils import timezone

from lucid import urls
from network.refusals import Conflict
from tests.plants import signed_in

TYPED = "Words that <b>took</b> a while to write."


def refusing(request):
    raise Conflict("This has expired.")


@pytest.fixture
def member(owner, settings):
    """Signed in, with two views that do nothing to guard themselves."""

    class Routes:
        handler500 = urls.handler500
        urlpatterns = [
            path("plain/", lambda request: HttpResponse(request.POST.get("text"))),
            path("refusing/", refusing),
            *urls.urlpatterns,
        ]

    settings.ROOT_URLCONF = Routes
    with time_machine.travel(timezone.now(), tick=False):  # Rates are counted by the clock's minute.
        yield signed_in(owner)


def test_a_page_is_private_and_strict_by_default(member):
    headers = member.get("/plain/").headers

    assert Client().get("/plain/?a=1").url == "/sign-in/?next=/plain/%3Fa%3D1"
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert (headers["Cache-Control"], headers["Referrer-Policy"]) == ("no-store, private", "same-origin")


def test_a_signed_out_poll_takes_the_whole_page_to_sign_in(member):
    response = Client().get("/plain/", headers={"HX-Request": "true", "HX-Current-URL": "http://testserver/outbox/"})

    assert (response.status_code, response["HX-Redirect"]) == (401, "/sign-in/?next=/outbox/")


def test_too_many_writes_name_the_limit_and_can_be_sent_again(member, settings):
    settings.LUCID_WRITES_PER_MINUTE = 1
    assert member.post("/plain/").status_code == 200
    page = member.post("/plain/", {"text": TYPED})
    assert (page.status_code, "The limit is 1 changes a minute" in page.text, "<b>" in page.text) == (429, True, False)

    settings.LUCID_WRITES_PER_MINUTE = 9
    again = {name: html.unescape(value) for name, value in re.findall(r'name="(\w+)" value="(.*?)"', page.text)}
    assert member.post("/plain/", again).text == TYPED


def test_sign_in_attempts_are_counted_by_the_callers_own_address(member, settings):
    settings.LUCID_SIGN_INS_PER_MINUTE = 1

    def attempt(address, **headers):
        return Client().post("/sign-in/guess/", REMOTE_ADDR=address, headers=headers).status_code

    assert [attempt("192.0.2.1"), attempt("192.0.2.1", x_forwarded_for="192.0.2.9")] == [410, 429]
    assert [attempt("192.0.2.2"), attempt("2001:db8::1"), attempt("2001:db8::2")] == [410, 410, 429]


def test_a_refusal_that_escapes_becomes_a_page(member):
    page = member.post("/refusing/", {"text": TYPED})

    assert (page.status_code, "This has expired." in page.text, html.escape(TYPED) in page.text) == (409, True, True)


def test_a_nul_never_reaches_the_database(member):
    addresses = ("/findings/?q=%00", "/api/v1/findings/?%00=1", "/sign-in/%00/")
    assert [member.get(address).status_code for address in addresses] == [400, 400, 400]
    assert Client().get("/plain/", HTTP_COOKIE='sessionid="abcdefgh\\000"').status_code == 302


@pytest.mark.django_db(transaction=True)
def test_a_database_outage_is_a_503_that_keeps_what_was_typed(member, monkeypatch, tmp_path):
    member.raise_request_exception = False
    connection.close()
    with monkeypatch.context() as patch:
        patch.setitem(connection.settings_dict, "HOST", str(tmp_path))
        page, api = member.post("/plain/", {"text": TYPED}), member.get("/api/v1/me/")

    assert (page.status_code, html.escape(TYPED) in page.text) == (503, True)
    assert (api.status_code, "database" in api.json()["detail"]) == (503, True)
    assert member.get("/plain/").status_code == 200
