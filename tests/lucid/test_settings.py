import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured

from lucid.settings import servers


@pytest.fixture
def load(monkeypatch, tmp_path):
    def load(**environment):
        for name, value in {"LUCID_HOME": str(tmp_path / "home"), **environment}.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(servers.__file__)

    return load


def test_importing_the_settings_writes_nothing(load, tmp_path):
    settings = load()

    assert list(tmp_path.iterdir()) == []
    assert settings["LUCID_DEV"] is False
    assert "SESSION_COOKIE_SECURE" not in settings


@pytest.mark.parametrize(
    ("given", "url", "host"),
    [
        ("https://Lucid.Example.org:443/", "https://lucid.example.org", "lucid.example.org"),
        ("https://lucid.example.org:8443", "https://lucid.example.org:8443", "lucid.example.org"),
        ("https://bücher.example", "https://xn--bcher-kva.example", "xn--bcher-kva.example"),
        ("https://[2001:db8::1]:8443", "https://[2001:db8::1]:8443", "[2001:db8::1]"),
    ],
)
def test_an_https_address_secures_everything(load, given, url, host):
    settings = load(LUCID_PUBLIC_URL=given)

    assert [settings["LUCID_PUBLIC_URL"]] == settings["CSRF_TRUSTED_ORIGINS"] == [url]
    assert settings["ALLOWED_HOSTS"][0] == host
    assert settings["SESSION_COOKIE_SECURE"] is settings["CSRF_COOKIE_SECURE"] is True


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("LUCID_PUBLIC_URL", "lucid.example.org"),
        ("LUCID_PUBLIC_URL", "https://example.org/lucid"),
        ("LUCID_PUBLIC_URL", "https://example.org:port"),
        ("LUCID_DATABASE_URL", "sqlite:///lucid.db"),
        ("LUCID_DATABASE_URL", "postgresql://db.example.org"),
        ("LUCID_DATABASE_URL", "postgresql://lucid:pass/word@db.example.org:port/lucid"),
        ("LUCID_REDIS_URL", "redis.example.org:6379"),
        ("LUCID_WORKERS", "0"),
    ],
)
def test_a_bad_setting_is_named(load, name, value):
    with pytest.raises(ImproperlyConfigured, match=name):
        load(LUCID_SECRET_KEY="key", **{name: value})


def test_an_own_database_needs_a_secret_key(load):
    with pytest.raises(ImproperlyConfigured, match="LUCID_SECRET_KEY"):
        load(LUCID_DATABASE_URL="postgresql://db.example.org/lucid")


def test_only_the_web_process_pools_connections(load):
    url = "postgresql://lucid:p%40ss@db.example.org/lucid?sslmode=require"
    worker = load(LUCID_DATABASE_URL=url, LUCID_SECRET_KEY="key", LUCID_PROCESS="worker")["DATABASES"]["default"]
    web = load(LUCID_PROCESS="web")["DATABASES"]["default"]

    assert (worker["PASSWORD"], worker["OPTIONS"]["sslmode"]) == ("p@ss", "require")
    assert ("pool" in worker["OPTIONS"], worker["CONN_MAX_AGE"]) == (False, 600)
    assert ("pool" in web["OPTIONS"], web["CONN_MAX_AGE"]) == (True, 0)


def test_a_broker_over_tls_has_its_certificate_checked(load):
    settings = load(LUCID_REDIS_URL="rediss://redis.example.org/0")

    assert settings["CELERY_BROKER_URL"] == "rediss://redis.example.org/0?ssl_cert_reqs=required"
