"""A receiver on loopback, and short ways to make news and to send it."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from uuid import uuid4

from django.db import transaction
from django.utils import timezone

from discovery.findings import record_finding
from discovery.notifications.channels import add_channel
from discovery.notifications.models import Channel
from discovery.notifications.sending import due_channels, send_news
from network.models import Contribution, Event
from tests.cast import NOTE


class Receiver(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.port, self.requests = self.server_port, []
        self.status, self.location, self.answer = 200, "", b"ok"
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def items(self):
        """The items of each webhook request."""
        return [json.loads(request.body)["data"]["items"] for request in self.requests]

    def texts(self):
        return [[item["text"] for item in items] for items in self.items()]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(SimpleNamespace(path=self.path, headers=self.headers, body=body))
        self.send_response(self.server.status)
        self.send_header("Location", self.server.location)
        self.end_headers()
        self.wfile.write(self.server.answer)

    do_GET = do_POST

    def log_message(self, *arguments):
        pass


def hook(user, receiver, pace="at-once", path="/in"):
    return add_channel(user=user, kind="webhook", address=receiver.url + path, pace=pace)[0]


@transaction.atomic
def find(interest, text=NOTE, *, author=None, payload=None):
    event = Event.objects.create(kind=Event.Kind.AMBIENT_CONTRIBUTED, author=author, payload=payload or {})
    source = Contribution.objects.create(
        event=event, author=author, recipient=interest.user, interest_id=interest.pk, text=text
    )
    return record_finding(finding_id=uuid4(), interest=interest, sources=[source], text=text, speaks_to="", vector=None)


def sweep():
    """What Beat and a worker would do. Returns how many channels were due."""
    due = due_channels(Channel.objects.all(), timezone.now())
    for channel in due:
        send_news(channel_id=channel.pk)
    return len(due)
