"""What an intent means. It is decided once, on saving, from the user's own words, so no event can steer it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from django.conf import settings

from agents.brains.protocol import BrainError
from agents.triggers.models import Deed, Reader
from discovery.models import Interest
from network.models import User

ABOUT_AN_INTEREST = (Deed.CHECK, Deed.BRIEF)

_CUES = {
    Deed.CHECK: r"""ask(?:\ \w+){0,3}?\ (?:a?round|again|anew|once\ more)|ask\ (?:the\ network|people|others|everyone)
        |re-?(?:ask|check)|(?:look|search|try|check)(?:\ \w+){0,4}?\ again
        |(?:check|refresh|renew|repeat|resend|follow\ up)(?:\ \S+){0,6}?\ (?:interests?|requests?)""",
    Deed.KEEP: r"""(?:keep|save|store|record|remember|log|file|add)\ (?:it|this|that|them|what
        |(?:the|each|every|this|that|its)(?:\ \w+)?\ (?:event|finding|message|payload|call|delivery|text)s?)
        (?!(?:\ \w+){0,3}\ (?:brief|short|summary))|as\ (?:an?\ )?(?:inputs?|notes?)|(?:make|take)\ a\ note""",
    Deed.BRIEF: r"""brief(?:ing)?|summary|summari[sz]e|sum\ up|digest|recap|round-?up|overview|write-?up|write\ up
        |(?:a|weekly|daily|monthly)\ report""",
    Deed.NOTIFY: r"""notify|notification|(?:alert|ping|remind|warn|nudge|message|text|tell|inform)\ me
        (?!(?:\ \w+){0,4}\ (?:brief|summary|digest))|let\ me\ know|keep\ me\ (?:posted|informed)|heads.up
        |(?:an?)\ (?:reminder|alert)""",
}
_PATTERNS = {deed: re.compile(rf"\b(?:{cue})\b", re.VERBOSE) for deed, cue in _CUES.items()}
# "Check the oven" is no check, but these words are one beside the name of an interest.
_MAYBE_CHECK = re.compile(r"\b(?:check|ask|refresh|follow up|look for|search for)\b")
_ALL = re.compile(r"\b(?:all|every|each)\b(?: \w+){0,3} (?:interest|request)s?\b|\b(?:interests|everything)\b")
_UNWANTED = re.compile(
    r"\b(?:don't|dont|do not|never|no need to|without|stop|instead of|rather than)\b.*?(?=[,;.]|\b(?:but|just)\b|$)"
)
_CIRCUMSTANCE = re.compile(r"\b(?:when|whenever|if|after)\b[^,;]*[,;]")
_PERIODS = {r"month": 31, r"fortnight|two weeks": 14, r"week": 7, r"\b(?:today|yesterday|day's|daily)": 1}
_FILLER = re.compile(
    r"""about|again|all|and|any\w*|are|around|ask\w*|brief\w*|can|check|could|daily|digest|each|every\w*|find\w*|for
    |found|from|get|has|have|how|interests?|last|look\w*|month\w*|more|morning|evening|need\w*|network|new|once|others
    |people|please|recap|report|requests?|search\w*|send|some\w*|summar\w+|that|the|them|there|this|\w*days?|want\w*
    |was|week\w*|what|where|which|who|with|would|write|you|your""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Understanding:
    deed: str = ""
    interest: Interest | None = None
    reader: str = Reader.LOCAL


def candidates(user: User) -> list[Interest]:
    return list(user.interests.exclude(state=Interest.State.CLOSED).order_by("created_at"))


def understand(*, user: User, intent: str) -> Understanding:
    """Call it outside any transaction: a model may take its time."""
    interests = candidates(user)
    if settings.LUCID_BRAIN != "openai":
        return read_by_rules(intent, interests)
    from agents.triggers.hosted import read_by_model  # Keeps the model's client out of a local Lucid's memory.

    try:
        deed, interest = read_by_model(user=user, intent=intent, interests=interests)
    except BrainError:
        return replace(read_by_rules(intent, interests), reader=Reader.FALLBACK)
    return Understanding(deed, interest if deed in ABOUT_AN_INTEREST else None, Reader.MODEL)


def read_by_rules(intent: str, interests: Sequence[Interest]) -> Understanding:
    """The first thing that it asks for, in English, and the interest with which it shares the most words."""
    words = _CIRCUMSTANCE.sub(" ", _UNWANTED.sub(" ", _plain(intent)))
    named = named_interest(intent, interests)
    asked = sorted((found.start(), deed) for deed, pattern in _PATTERNS.items() if (found := pattern.search(words)))
    deed = asked[0][1] if asked else Deed.CHECK if named and _MAYBE_CHECK.search(words) else ""
    if deed == Deed.CHECK and not named:
        if _ALL.search(words):
            return Understanding(Deed.CHECK_ALL)
        if len(interests) == 1 and not _stems(words):
            named = interests[0]
    return Understanding(deed, named if deed in ABOUT_AN_INTEREST else None)


def stated_period(intent: str) -> timedelta | None:
    """How far back a brief is asked to reach."""
    words = _plain(intent)
    if counted := re.search(r"\b(\d{1,3}) days\b", words):
        return timedelta(days=int(counted[1]))
    return next((timedelta(days=days) for cue, days in _PERIODS.items() if re.search(cue, words)), None)


def named_interest(intent: str, interests: Sequence[Interest]) -> Interest | None:
    """None on a tie: the user is asked, which is better than asking around about the wrong thing."""
    wanted = _stems(_plain(intent))
    shared = [len(wanted & _stems(_plain(interest.text))) for interest in interests]
    most = max(shared, default=0)
    return interests[shared.index(most)] if most and shared.count(most) == 1 else None


def _stems(words: str) -> set[str]:
    return {word.removesuffix("s")[:6] for word in re.findall(r"[^\W\d]{3,}", words) if not _FILLER.fullmatch(word)}


def _plain(text: str) -> str:
    return " ".join(text.casefold().replace("’", "'").split())
