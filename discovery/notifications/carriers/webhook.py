"""A POST signed as Standard Webhooks describes."""

import base64
import hmac
import json
import secrets
from dataclasses import asdict

from django.core.serializers.json import DjangoJSONEncoder
from django.utils import timezone

from discovery.notifications.carriers.failures import explaining, require_success
from discovery.notifications.news import Bulletin
from network.addresses import guarded_client
from network.webhooks.signatures import standard_key


def new_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"


def sign(*, secret: str, id: str, timestamp: str, body: bytes) -> dict[str, str]:
    signature = hmac.digest(standard_key(secret), f"{id}.{timestamp}.".encode() + body, "sha256")
    return {
        "webhook-id": id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }


def send(*, address: str, secret: str, bulletin: Bulletin) -> None:
    data = {"subject": bulletin.subject, "items": [asdict(item) for item in bulletin.items]}
    event = {"type": "lucid.news", "timestamp": max(item.at for item in bulletin.items), "data": data}
    body = json.dumps(event, cls=DjangoJSONEncoder).encode()
    headers = sign(secret=secret, id=f"msg_{bulletin.id.hex}", timestamp=f"{timezone.now().timestamp():.0f}", body=body)
    with explaining(), guarded_client(follow_redirects=False) as client:
        require_success(client.post(address, content=body, headers=headers | {"Content-Type": "application/json"}))
