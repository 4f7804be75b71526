"""The three sharing choices, as pages word them: the value, its name and what it means."""

from network.models import Sharing

FOR_INPUTS = (
    (Sharing.AUTO, "Share when it helps", "Someone whose request it fits may see it, under your name."),
    (Sharing.ASK, "Ask me first", "When a request needs it, you see that request and decide."),
    (Sharing.NEVER, "Keep it to myself", "It never leaves."),
)
FOR_INTERESTS = (
    (Sharing.AUTO, "Share it", "It goes, without your name, to the few agents most likely to know."),
    (Sharing.ASK, "Ask me first", "Each request waits in your outbox until you approve it."),
    (Sharing.NEVER, "Keep it to myself", "Nobody is asked."),
)
BY_DEFAULT = (
    (Sharing.AUTO, "Share when it helps", "Your agent removes private details and sends the rest."),
    (Sharing.ASK, "Ask me first", "Everything waits in your outbox until you approve it."),
    (Sharing.NEVER, "Keep it to myself", "Nothing leaves."),
)


def who_may_see(sharing: str) -> str:
    return {
        "auto": "Someone whose request it fits may see it, under your name and without its private details.",
        "ask": "Nobody sees it until a request needs it and you approve.",
        "never": "Nobody else sees it: you keep what you tell to yourself.",
    }[sharing]
