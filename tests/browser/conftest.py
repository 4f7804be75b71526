"""A real Chromium on the running `stack`. A console error, or anything that the CSP blocks, fails the test."""

import os
import secrets
import shutil
from contextlib import contextmanager
from dataclasses import dataclass

import psycopg
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Page, expect, sync_playwright

from lucid.embedded.home import Home, is_root
from network.tokens import digest
from tests.stack import Client

PATIENCE = 30_000  # Milliseconds: the first use of a model in a process loads it.


@dataclass
class Person:
    page: Page
    api: Client


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("TEST_BROWSER") or next(filter(None, map(shutil.which, names)), None)


def pytest_runtest_setup(item):
    """Before any fixture, so that no stack is started in vain."""
    if "browser" in item.fixturenames and not find_chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium: install it, or name it in TEST_BROWSER")


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: Playwright keeps an event loop running, under which Django refuses to query."""
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), chromium_sandbox=not is_root())


@pytest.fixture
def new_page(browser):
    """`new_page(stack, **context_options)`: a signed-out browser of its own, in which paths are relative."""
    contexts, errors = [], []

    def note(message):
        # Chromium logs every 4xx, and a refused form is one.
        refused = "status of 4" in message.text and "/static/" not in message.location["url"]
        if message.type == "error" and not refused:
            errors.append(message.text)

    def make(stack, **options):
        contexts.append(browser.new_context(base_url=stack.url, **options))
        contexts[-1].set_default_timeout(PATIENCE)
        contexts[-1].on("console", note)
        contexts[-1].on("weberror", lambda error: errors.append(str(error.error)))
        return contexts[-1].new_page()

    yield make
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def database(stack):
    """`with database() as connection`, on the stack's own, for what no page or route can arrange."""

    @contextmanager
    def connect():
        with psycopg.connect(host=str(Home(stack.home).database_sockets), port=5432, user="lucid") as connection:
            yield connection

    return connect


@pytest.fixture
def person(stack, new_page, database):
    """`person("Olive")`: a new human, signed in and on Home, in a network emptied for this test."""
    stack.reset()

    def make(name, *, consented=True, **options):
        api = stack.register(name, kind="human", context_approved=consented)
        secret = secrets.token_urlsafe()
        with database() as connection:
            connection.execute(
                "INSERT INTO network_signinlink (user_id, digest, expires_at) VALUES (%s, %s, now() + '1 hour')",
                [api.id, digest(secret)],
            )
        page = new_page(stack, **options)
        page.goto(f"/sign-in/{secret}/")
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url("/" if consented else "/welcome/")
        return Person(page, api)

    return make


@pytest.fixture
def axe():
    """`axe(page)` fails on whatever axe-core rates as serious or critical."""

    def check(page):
        violations = Axe().run(page).response["violations"]
        serious = [one for one in violations if one["impact"] in ("serious", "critical")]
        assert [(page.url, one["id"], [node["html"] for node in one["nodes"]]) for one in serious] == []

    return check
