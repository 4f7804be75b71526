from django.test import Client

from agents.triggers.firing import fire_due
from agents.triggers.managing import What, When, create_trigger
from network.webhooks.managing import create_webhook
from tests.cast import Eager, settle


def plant(owner, peer, secret):
    """A schedule, and an event trigger with one run behind it and one event still to consider."""
    hook, token = create_webhook(user=owner, name="Doorbell", scheme="token")
    weekly, _ = create_trigger(
        user=owner, name=secret, when=When(cron=["0 9 * * 1"]), what=What(intent=f"Write a brief on {secret}.")
    )
    when = When(event_type="doorbell", condition={"payload.text": {"contains": secret}})
    on_call, _ = create_trigger(user=owner, name=secret, when=when, what=What(intent=f"Notify me of {secret}."))

    def ring(text):
        Client().post(
            f"/hooks/{hook.pk}/", {"text": text}, "application/json", headers={"Authorization": f"Bearer {token}"}
        )

    ring(f"A parcel of {secret}.")
    fire_due()
    settle(Eager)
    ring(f"More {secret}.")
    assert (on_call.runs.get().outcome, on_call.sightings.count()) == ("done", 1)
    return [weekly.pk, on_call.pk]
