from django.test import override_settings

from discovery.dreams.buffer import absorb
from discovery.dreams.pulses import pulse
from discovery.dreams.shadow import store_dream
from discovery.dreams.themes import dismiss_theme
from network.tokens import find_token, issue_token


@override_settings(LUCID_DREAM_ENTRIES=1, LUCID_DREAM_PROBABILITY=1)
def plant(owner, peer, secret):
    """A dream with its pulse, an entry in the archive and one in the buffer, and a dismissed theme."""
    token = find_token(issue_token(user=owner, name="Assistant"))
    absorb(user=owner, type="problem", content=f"The {secret} wilts.", source=f"{secret}.py")
    prompt = pulse(token=token).prompt
    dream = store_dream(token=token, code=f"{secret}()", extension="py", language=secret, summary=secret, prompt=prompt)
    absorb(user=owner, type="observation", content=f"The {secret} likes shade.")
    dismiss_theme(user=owner, term=secret)
    return [dream.pk]
