"""R21, on every route that is installed. A new route is walked without being named here."""

import re
from itertools import islice, product
from uuid import uuid4

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize

from network.users import update_profile
from tests.plants import SECRET, plant_everything, signed_in, tables

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
# No plant can own these: the first two are for no member, and the others take a link's secret in place of an id.
NOT_BY_ID = re.compile(r"admin/|api/dev/|.*%\(secret\)s")


def routes(patterns=None, prefix=""):
    """Each route as a %-format, with the names of its arguments."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        pattern = prefix + each.pattern.regex.pattern.removeprefix("^")
        yield from routes(each.url_patterns, pattern) if isinstance(each, URLResolver) else normalize(pattern)


def fillings(route, names, ids, peer):
    """Each address that the ids make."""
    for values in product(*([str(peer.pk)] if name == "peer_id" else ids for name in names)):
        yield "/" + route % dict(zip(names, values, strict=True)), values


def send(client, method, path):
    """The answer, with whatever the request changed in the database undone."""
    cookies = client.cookies.copy()
    with transaction.atomic():
        response = request(client, method, path)
        transaction.set_rollback(True)
    client.cookies.clear()
    client.cookies.update(cookies)
    return response


def request(client, method, path):
    if path.startswith("/api/"):
        return client.generic(method, path, '{"text": "Some other words."}', "application/json")
    return client.generic(method, path, "text=Some+other+words.", "application/x-www-form-urlencoded")


def answer(response, values=()):
    """What a caller can tell, without what merely repeats the address or differs each time."""
    body = (response.getvalue() if response.streaming else response.content).decode(errors="replace")
    text = f"{response.status_code} {response.get('Location', '')} {body}"
    for value in values:
        text = text.replace(value, "ID")
    return re.sub(r'(value|id|data-seen)="[\w-]{15,}"', "", text)


def missing(value):
    return str(10**9 + int(value)) if value.isdecimal() else str(uuid4())


@pytest.fixture
def ids(owner, peer, settings):
    settings.LUCID_WRITES_PER_MINUTE = settings.LUCID_SIGN_INS_PER_MINUTE = 10**6
    return plant_everything(owner, peer)


def finds_something(client, path):
    """As told by any answer other than a missing id's."""
    statuses = (send(client, method, path).status_code for method in METHODS[:5])
    status = next((status for status in statuses if status != 405), 404)
    assert status < 500, path
    return status != 404


def owners_addresses(client, route, names, ids, peer):
    """The first address at which the owner finds something, and the next if that has something too."""
    candidates = fillings(route, names, list(ids), peer)
    first = next((filling for filling in candidates if finds_something(client, filling[0])), None)
    if first is None:
        return []
    reached = [first, *(filling for filling in islice(candidates, 1) if finds_something(client, filling[0]))]
    # Neighbouring routes mostly take the same objects, so these are tried first from now on.
    found = {value for _, values in reached for value in values}
    ids.sort(key=lambda id: id not in found)
    return reached


def test_r21_nobody_else_finds_or_changes_anything_of_the_owners(ids, owner, peer, outsider):
    update_profile(user=outsider, private_context="I have agreed to the terms.")
    as_owner, unreached, walk = signed_in(owner), [], []
    for route, names in routes():
        if not names:
            walk.append((route, names, "/" + route, ()))
        elif NOT_BY_ID.match(route):
            walk += [(route, names, *filling) for filling in fillings(route, names, [str(owner.pk)], peer)]
        else:
            reached = owners_addresses(as_owner, route, names, ids, peer)
            walk += [(route, names, *filling) for filling in reached]
            unreached += [] if reached else [route]
    assert SECRET in answer(as_owner.get("/api/v1/me/"))
    owners = [str(owner.pk), *(id for id in ids if not id.isdecimal())]

    def owners_rows():
        rows = [row for table in tables().values() for row in table]
        return [row for row in rows if SECRET in row or any(id in row for id in owners)]

    before = owners_rows()
    for visitor in (lambda: signed_in(outsider), Client):
        # All of one visitor's requests take effect, so that any change to the owner's rows is there to be seen.
        client = visitor()
        for (route, names, path, values), method in product(walk, METHODS):
            if not values and method not in ("GET", "HEAD", "OPTIONS"):
                client = visitor()  # The request before may have signed them out.
            got = answer(request(client, method, path), values)
            assert not got.startswith("5") or path == "/healthz", (method, path)
            assert not [found for found in (SECRET, owner.display_name, *owners) if found in got], (method, path)
            if values:
                others = [missing(value) for value in values]
                nowhere = "/" + route % dict(zip(names, others, strict=True))
                assert got == answer(send(client, method, nowhere), others), (method, path)
        outsider.refresh_from_db()
        assert outsider.is_active
        assert owners_rows() == before
    assert unreached == [], "Add what these routes take to tests/plants/."
