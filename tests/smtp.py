"""A real SMTP server on loopback, with Lucid set to send through it: `from tests.smtp import smtp`."""

import email
import email.policy
import re

import pytest
from aiosmtpd.controller import Controller

from tests.stack import eventually, free_port


class Inbox:
    """Addresses in `refused` are turned away, as a server turns away an unknown one."""

    def __init__(self):
        self.port = free_port()
        self.messages, self.refused = [], set()
        self.env = {"LUCID_SMTP_URL": f"smtp://127.0.0.1:{self.port}", "LUCID_FROM_EMAIL": "lucid@example.org"}

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refused:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def link_for(self, address):
        """The first link in the latest mail to this address, once there is one."""
        mail = eventually(lambda: [one for one in self.messages if one["To"] == address], seconds=20)[-1]
        return re.search(r"http\S+", mail.get_body(("plain",)).get_content())[0]


@pytest.fixture
def smtp(settings):
    """Give `smtp.env` to a `Stack` for it to send here too."""
    inbox = Inbox()
    server = Controller(inbox, hostname="127.0.0.1", port=inbox.port)
    server.start()
    settings.LUCID_MAIL, settings.DEFAULT_FROM_EMAIL = True, "Lucid <lucid@example.org>"
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", inbox.port
    yield inbox
    server.stop()
