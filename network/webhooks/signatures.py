"""How each kind of sender proves itself. Every signature is HMAC-SHA256 over the raw body."""

import base64
import hmac
import time
from collections.abc import Callable, Mapping, Sequence

from network.tokens import digest
from network.webhooks.models import Reason, Scheme

TOLERANCE_SECONDS = 300

Headers = Mapping[str, str]


class Refused(Exception):
    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


def verify(*, scheme: str, secrets: Sequence[str], headers: Headers, body: bytes) -> None:
    """Passes if any of the secrets made any of the signatures. A token's secret is its digest."""
    given, expected, timestamp = _SCHEMES[scheme](headers, body)
    if not any(given):
        raise Refused(Reason.UNSIGNED)
    if not any(hmac.compare_digest(_raw(one), _raw(expected(secret))) for one in given for secret in secrets):
        raise Refused(Reason.WRONG_SECRET)
    if timestamp is not None and not _is_recent(timestamp):
        raise Refused(Reason.STALE)


def standard_key(secret: str) -> bytes:
    """Raises ValueError unless the secret is base64, with or without `whsec_` and padding."""
    encoded = secret.removeprefix("whsec_").rstrip("=")
    return base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)


# The signatures that were given, the one that a secret would make, and the signed time if there is one.
Proof = tuple[list[str], Callable[[str], str], str | None]


def _token(headers: Headers, body: bytes) -> Proof:
    kind, _, token = headers.get("Authorization", "").partition(" ")
    return [digest(token.strip())] if kind.lower() == "bearer" else [], str, None


def _github(headers: Headers, body: bytes) -> Proof:
    return [headers.get("X-Hub-Signature-256", "")], lambda secret: f"sha256={_sign(_raw(secret), body).hex()}", None


def _stripe(headers: Headers, body: bytes) -> Proof:
    parts = [part.strip().partition("=") for part in headers.get("Stripe-Signature", "").split(",")]
    timestamp = next((value for name, _, value in parts if name == "t"), "")
    given = [value for name, _, value in parts if name == "v1"][:10]
    return given, lambda secret: _sign(_raw(secret), _raw(f"{timestamp}.") + body).hex(), timestamp


def _slack(headers: Headers, body: bytes) -> Proof:
    timestamp = headers.get("X-Slack-Request-Timestamp", "")
    signed = _raw(f"v0:{timestamp}:") + body
    return [headers.get("X-Slack-Signature", "")], lambda secret: f"v0={_sign(_raw(secret), signed).hex()}", timestamp


def _standard(headers: Headers, body: bytes) -> Proof:
    timestamp = headers.get("Webhook-Timestamp", "")
    signed = _raw(f"{headers.get('Webhook-Id', '')}.{timestamp}.") + body
    given = headers.get("Webhook-Signature", "").split()[:10]
    return given, lambda secret: f"v1,{base64.b64encode(_sign(standard_key(secret), signed)).decode()}", timestamp


_SCHEMES: dict[str, Callable[[Headers, bytes], Proof]] = {
    Scheme.TOKEN: _token,
    Scheme.GITHUB: _github,
    Scheme.STRIPE: _stripe,
    Scheme.SLACK: _slack,
    Scheme.STANDARD: _standard,
}


def _sign(key: bytes, message: bytes) -> bytes:
    return hmac.digest(key, message, "sha256")


def _raw(text: str) -> bytes:
    return text.encode(errors="replace")


def _is_recent(timestamp: str) -> bool:
    return timestamp.isdecimal() and len(timestamp) < 15 and abs(time.time() - int(timestamp)) <= TOLERANCE_SECONDS
