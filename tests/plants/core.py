from discovery.notes import give_feedback, give_guidance
from network.tokens import issue_token
from network.users import update_profile
from tests.cast import INTEREST, Eager, ask, settle, tell


def plant(owner, peer, secret):
    update_profile(user=owner, private_context=f"I keep {secret} at home.", never_share=[f"{secret}x"])
    issue_token(user=owner, name=f"For {secret}")
    tell(peer)
    interest = ask(owner, f"{INTEREST} It is for {secret} covers.")
    # One of the owner's offers ends up in the peer's finding, which is the only place where it may outlive them.
    ask(peer, "Where can I buy plants for a garden pond?")
    tell(owner, f"The garden centre by the bridge sells pond plants, even {secret}.")
    settle(Eager)
    finding = owner.findings.earliest("created_at")
    give_guidance(interest=interest, text=f"Only places that know {secret}.")
    give_feedback(finding=finding, text=f"Good for {secret}.", verdict="useful")
    tell(owner, f"My locker is behind the {secret}.", sharing="never")
    tell(owner, f"The harbour kiosk has {secret} postcards; ring 020 7946 0958 or write to {secret}@example.org.")
    ask(owner, f"Who can teach me to paint {secret} in watercolour?", sharing="ask")
    settle(Eager)
    owned = [owner.interests, owner.findings, owner.inputs, owner.offers, owner.messages, owner.tokens]
    return [id for objects in owned for id in objects.values_list("pk", flat=True)]
