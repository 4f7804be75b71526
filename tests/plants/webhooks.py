from django.test import Client

from network.webhooks.managing import create_webhook


def plant(owner, peer, secret):
    """A token webhook with one accepted and one refused call, and a signed one with its credential."""
    hook, token = create_webhook(user=owner, name=secret, scheme="token")
    signed, _ = create_webhook(user=owner, name="Signed", scheme="github", secret="shh", credential=secret)
    for given in (token, "wrong"):
        Client().post(
            f"/hooks/{hook.pk}/", {"text": secret}, "application/json", headers={"Authorization": f"Bearer {given}"}
        )
    return [hook.pk, signed.pk, hook.receipts.get().input_id]
