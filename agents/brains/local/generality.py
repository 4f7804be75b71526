"""Tells a rule that is meant to outlast its interest, by plain English cues, and what it is meant for."""

import re
from dataclasses import dataclass

from agents.brains.local.words import key_words

_EVERYWHERE = re.compile(
    r",? ?\b(?:(?:for|in|across) (?:all|every|any)(?: of)?(?: my)? (?:interest|search|topic|subject)(?:e?s)?"
    r"|whatever (?:the (?:subject|topic)|i ask (?:for|about)|i(?:'m| am) looking for))\b[,:]?",
    re.IGNORECASE,
)
_GENERALLY = re.compile(
    r",? ?\b(?:in general|generally(?: speaking)?|as a (?:general )?rule|in (?:the )?future|going forward"
    r"|(?<!not )(?<!n't )always|^remember(?: that|(?=[,:])))\b[,:]?",
    re.IGNORECASE,
)
_SCOPE = re.compile(
    r"(?:(?P<cue>when(?:ever)? it comes to|whenever (?:i|we) (?:ask|look|search)(?: for| about)?"
    r"|for (?:all|any|every)(?: my)?)|for|with) (?P<scope>[^,:]{3,60})[,:] ",
    re.IGNORECASE,
)
# A bare plural speaks of a whole kind: "adverts without a price are useless", "never send me flats with no garden".
_KIND = re.compile(
    r"(?P<never>(?:please )?never (?:show|send|give) me )?(?P<scope>(?:[\w-]+ ){0,2}[\w-]+s)"
    r" (?:with|without|that|which) (?(never)|.+ are (?:(?:of )?no use|useless|worthless|pointless|a waste)\b)",
    re.IGNORECASE,
)
_NO_KIND = re.compile(
    r"\b(?:the|these|those|this|your|such|ones|things|places|options|results|findings|suggestions|answers|replies)\b",
    re.IGNORECASE,
)
_ONLY_HERE = re.compile(r"\b(?:this (?:time|one|search|interest|week|month|year)|for now|today|here)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Framed:
    rule: str  # the sentence without its cues
    is_general: bool
    scope: str | None  # empty for every interest, and none if it does not say


def unframe(sentence: str) -> Framed:
    rule, everywhere = _EVERYWHERE.subn("", sentence)
    rule, generally = _GENERALLY.subn("", rule.strip())
    rule, cued = rule.strip(), bool(everywhere or generally)
    scope = "" if everywhere else None
    if (named := _SCOPE.match(rule)) and (cued or named["cue"]):
        rule, cued, scope = rule[named.end() :], True, named["scope"] if _is_kind(named["scope"]) else scope
    elif (named := _KIND.match(rule)) and _is_kind(named["scope"]):
        cued, scope = True, named["scope"]
    return Framed(rule, cued and not _ONLY_HERE.search(sentence), scope)


def _is_kind(words: str) -> bool:
    return bool(key_words(words)) and not _NO_KIND.search(words)
