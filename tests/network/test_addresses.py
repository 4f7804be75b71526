"""Connections go only to this file's own loopback servers. Other addresses are only ever judged."""

import gzip
import logging
import time
from ipaddress import ip_address

import httpx2
import pytest
from django.core.exceptions import ImproperlyConfigured

from lucid.settings.feeds import _networks
from network.addresses import PrivateAddress, check_url, guarded_client, is_allowed
from network.refusals import Invalid, TooLarge
from tests import sites

names, site = sites.names, sites.site
pytestmark = pytest.mark.usefixtures("names")


@pytest.fixture
def forbidden(site):
    with sites.serving("127.0.0.2") as server:
        server.put("/", "private")
        yield server
        assert server.visits == []


def get(url, **options):
    with guarded_client(**options) as client:
        return client.get(url)


@pytest.mark.parametrize(
    "address",
    "0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.7.7 172.16.0.1 192.0.0.8 192.168.1.1 198.18.0.1 224.0.0.1 "  # noqa: SIM905
    "255.255.255.255 :: ::1 ::127.0.0.1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1:: "
    "2001::1 fc00::1 fe80::1 fec0::1 ff02::1".split(),
)
def test_an_address_that_is_not_global_is_refused(address):
    assert not is_allowed(ip_address(address))


@pytest.mark.parametrize("address", ["44.1.2.3", "2a00::1", "::ffff:44.1.2.3", "64:ff9b::2c01:203"])
def test_a_global_address_is_allowed(address):
    assert is_allowed(ip_address(address))


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "127.1", "2130706433", "0x7f.1", "0177.0.0.1", "[::ffff:7f00:1]", "LOCALHOST.", "a.localhost"]
)
def test_every_spelling_of_loopback_is_refused(host):
    with pytest.raises(Invalid):
        check_url(f"http://{host}/")


@pytest.mark.parametrize(
    "url",
    ["", "ftp://a.example/", "http://", "http://a.example:99999/", "http://a.example/" + "é" * 400, "http://a\nb/"],
)
def test_what_is_not_a_web_address_is_refused_beside_its_field(url):
    with pytest.raises(Invalid) as refusal:
        check_url(url, field="url")
    assert refusal.value.field == "url"


def test_a_name_is_judged_by_all_of_its_addresses_and_an_unknown_one_passes(names):
    names["mixed.example"] = ["44.1.2.3", "127.0.0.1"]
    with pytest.raises(PrivateAddress):
        check_url("https://mixed.example/")
    assert check_url(" HTTPS://Unknown.example/a b#top ") == "https://unknown.example/a%20b"


def test_by_default_the_client_does_not_reach_loopback(names):
    names["inside.example"] = ["127.0.0.1"]
    with sites.serving() as server:
        for host in ("127.0.0.1", "2130706433", "inside.example"):
            with pytest.raises(PrivateAddress):
                get(f"http://{host}:{server.server_port}/")
        assert server.visits == []


def test_a_redirect_is_checked_too(site, forbidden):
    with pytest.raises(PrivateAddress):
        get(site.put("/", (302, {"Location": forbidden.url}, "")))
    assert site.visits == ["/"]


def test_the_client_connects_to_the_address_that_it_checked(site, names):
    answers = [["127.0.0.2"], ["127.0.0.1"]]
    names["fickle.example"] = answers.pop
    site.put("/", lambda request: request.headers["Host"])
    host = f"fickle.example:{site.server_port}"

    assert get(f"http://{host}/").text == host
    with pytest.raises(PrivateAddress):
        get(f"http://{host}/")


def test_proxy_variables_are_ignored_and_the_address_is_not_logged(site, forbidden, monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
        monkeypatch.setenv(name, forbidden.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert get(site.put("/secret", "hello")).text == "hello"
    assert "secret" not in caplog.text


@pytest.mark.parametrize("status", [200, 302])
def test_size_is_counted_once_decompressed(site, status):
    headers = {"Content-Encoding": "gzip", "Location": site.put("/next", "x" * 5_000)}
    url = site.put("/", (status, headers, gzip.compress(b"x" * 5_000)))
    assert get(url, max_bytes=5_000).text == "x" * 5_000
    site.put("/next", "")
    with pytest.raises(TooLarge):
        get(url, max_bytes=4_999)


def test_a_server_that_drips_runs_out_of_time(site):
    def drip(request):
        for byte in b"HTTP/1.0 200 OK\r\n\r\n" + b"x" * 200:
            request.wfile.write(bytes([byte]))
            time.sleep(0.02)

    with pytest.raises(httpx2.TimeoutException):
        get(site.put("/", drip), seconds=0.2)


def test_the_operator_allows_everything_or_some_networks(monkeypatch):
    def read(value):
        monkeypatch.setenv("NETWORKS", value)
        return _networks("NETWORKS")

    assert [read(""), read("True")] == [[], ["0.0.0.0/0", "::/0"]]
    assert read("10.0.0.5, 192.168.1.7/24") == ["10.0.0.5/32", "192.168.1.0/24"]
    with pytest.raises(ImproperlyConfigured, match="networks such as"):
        read("my-nas")
