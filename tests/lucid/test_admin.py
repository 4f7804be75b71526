import html
import re
from urllib.parse import urljoin

import pytest
from django.apps import apps
from django.contrib.admin.models import LogEntry
from django.test import Client

from agents.models import GlobalPause
from discovery.admin import weekly_counts
from lucid.admin import site
from network.models import Event
from tests.cast import UserFactory
from tests.plants import SECRET, plant_everything, signed_in

USERS = "/admin/network/user/"


@pytest.fixture
def administrator(db):
    return UserFactory(display_name="Ada", is_staff=True)


@pytest.fixture
def staff(administrator):
    return signed_in(administrator)


def act(client, action, user, **more):
    response = client.post(USERS, {"action": action, "_selected_action": user.pk, **more}, follow=True)
    user.refresh_from_db()
    return response


def test_p7_the_admin_shows_no_private_text_and_no_asker(staff, owner, peer):
    plant_everything(owner, peer)
    seen, waiting = set(), ["/admin/"]
    while waiting:
        address = waiting.pop()
        page = staff.get(address)
        assert page.status_code == 200, address
        assert not re.search(f"{SECRET}|sewing|pond", page.text), address
        if "/event/" in address:
            assert not re.search(f"Olive|{owner.pk}", page.text), address
        for link in re.findall(r'href="([^"#]+)"', page.text):
            link = urljoin(address, html.unescape(link)).partition("?_changelist")[0]
            if link.startswith("/admin/") and link not in seen and not re.search(r"&|[?]o=", link):
                seen.add(link)
                waiting.append(link)
    request = owner.requests.earliest("created_at")
    assert {f"/admin/network/event/{request.event_id}/change/", f"{USERS}{owner.pk}/history/"} <= seen
    assert SECRET not in act(staff, "retire", owner).text

    for model in apps.get_models():
        address = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        if not site.is_registered(model):
            assert staff.get(address).status_code == 404
            continue
        for lookup in ("text__contains", "private_context__contains", "author", "user__private_context__contains"):
            assert staff.get(address, {lookup: SECRET}).status_code == 400
        if site.get_model_admin(model).search_fields:
            assert staff.get(address, {"q": SECRET}).context["cl"].result_count == 0
        one = f"{address}{model.objects.first().pk}"
        assert [staff.post(f"{one}/{verb}/").status_code for verb in ("change", "delete")] == [403, 403]
    assert Event.objects.filter(text__contains=SECRET).exists()
    week = weekly_counts()[0]
    assert (week.active_people, week.useful_findings) == (2, 1)


def test_only_administrators_have_an_admin(outsider):
    assert signed_in(outsider).get("/admin/").status_code == 404
    assert Client().get(USERS).url == f"/sign-in/?next={USERS}"


def test_disabling_signs_out_and_retiring_asks_first(staff, owner):
    browser = signed_in(owner)
    act(staff, "disable", owner)
    assert owner.status == "disabled"
    act(staff, "enable", owner)
    assert (owner.status, browser.get("/api/v1/me/").status_code) == ("active", 401)

    assert "cannot be undone" in act(staff, "retire", owner).text
    assert owner.status == "active"
    act(staff, "retire", owner, confirmed="yes")
    assert (owner.status, LogEntry.objects.count()) == ("retired", 0)
    assert "has retired" in act(staff, "enable", owner).text


def test_an_administrator_makes_another_but_cannot_lock_themselves_out(staff, administrator, owner):
    act(staff, "promote", owner)
    for action in ("demote", "disable", "retire"):
        assert "another administrator" in act(staff, action, administrator, confirmed="yes").text
    assert (owner.is_staff, administrator.is_staff, administrator.status) == (True, True, "active")


def test_a_link_for_a_locked_out_member_is_recorded(staff, owner):
    link = re.search(r'id="link">(.+?)<', act(staff, "make_link", owner).text)[1]
    browser = Client()
    browser.post(link)

    assert browser.get("/api/v1/me/").json()["display_name"] == "Olive"
    assert "Made a sign-in link." in staff.get(f"{USERS}{owner.pk}/history/").text


def test_the_global_pause(staff):
    assert "Resume all agents" in staff.post("/admin/pause/", follow=True).text
    assert GlobalPause.objects.exists()
    staff.post("/admin/pause/", {"resume": ""})
    assert not GlobalPause.objects.exists()
