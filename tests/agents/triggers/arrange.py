"""Short ways to make triggers and set them off."""

from uuid import uuid4

from django.test import Client

from agents.triggers.firing import fire_due
from agents.triggers.managing import What, When, create_trigger
from network.webhooks.managing import create_webhook
from tests.cast import Eager, settle


def make(user, intent="Notify me", *, name="Mine", cron=None, at=None, on=None, condition=None, **what):
    when = When(cron=cron and [cron], at=at, event_type=on, condition=condition or {})
    return create_trigger(user=user, name=name, when=when, what=What(intent=intent, **what))[0]


def webhook(user, **options):
    """A function that calls a new webhook of the event type `build`."""
    hook, token = create_webhook(user=user, name="Build", scheme="token", **options)

    def call(**payload):
        headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": str(uuid4())}
        assert Client().post(f"/hooks/{hook.pk}/", payload, "application/json", headers=headers).status_code == 200

    return call


def tick(times=1):
    for _ in range(times):
        fire_due()
        settle(Eager)


def history(trigger):
    return list(trigger.runs.order_by("created_at").values_list("outcome", flat=True))


def notices(user):
    return list(user.notices.order_by("created_at").values_list("text", flat=True))
