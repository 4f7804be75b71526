"""Web sites on loopback for feeds to be fetched from, and ways to move feeds along in one process."""

import socket
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.sax.saxutils import escape

import pytest

from discovery.reading.watches import claim_due_watches, match_watch
from network import addresses
from network.feeds.entries import encode_entries
from network.feeds.fetching import fetch_due_feeds
from tests.cast import settle


class Site(ThreadingHTTPServer):
    """A path's answer is its body, `(status, headers, body)`, or a function of the request that gives either."""

    def __init__(self, host):
        super().__init__((host, 0), _Handler)
        self.url, self.pages, self.visits = f"http://{host}:{self.server_port}", {}, []

    def put(self, path, answer):
        self.pages[path] = answer
        return self.url + path


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.visits.append(self.path)
        answer = self.server.pages.get(self.path, (404, {}, ""))
        with suppress(ConnectionError):
            answer = answer(self) if callable(answer) else answer
            if answer is not None:
                status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body if isinstance(body, bytes) else body.encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving(host="127.0.0.1"):
    with Site(host) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def names(monkeypatch):
    """The only names that exist, each with its addresses."""
    known = {}

    def look_up(host):
        if host not in known:
            raise socket.gaierror
        return known[host]() if callable(known[host]) else known[host]

    monkeypatch.setattr(addresses, "look_up_name", look_up)
    return known


@pytest.fixture
def site(settings, names):
    settings.LUCID_ALLOW_PRIVATE_ADDRESSES = ["127.0.0.1/32"]
    with serving() as server:
        yield server


def item(title, summary="", *, link=None, id=None):
    link = f"https://news.example/{'-'.join(title.lower().split())}" if link is None else link
    fields = {"title": title, "description": summary, "link": link, "guid": id or link}
    tags = "".join(f"<{name}>{escape(value)}</{name}>" for name, value in fields.items() if value)
    return f"<item>{tags}<pubDate>Tue, 03 Mar 2026 09:30:00 +0100</pubDate></item>"


def rss(*items, title="Town News"):
    return f'<rss version="2.0"><channel><title>{escape(title)}</title>{"".join(items)}</channel></rss>'


def fetch():
    while fetch_due_feeds():
        pass


def match_feeds():
    """What the tasks would do, short of the wakes."""
    fetch()
    while encode_entries():
        pass
    for interest_id, _ in claim_due_watches():
        match_watch(interest_id=interest_id)


def read_feeds(brain=None, *, listen=True):
    match_feeds()
    settle(brain, listen=listen)
