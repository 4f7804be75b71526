"""Finds what opens something: passwords, door codes, keys, and the secret parts of links."""

import re
from collections.abc import Iterator
from itertools import pairwise

from network.disclosure.results import Cut
from network.disclosure.words import FUNCTION_WORDS, LINK, word_set

PASSWORD = "password"
CODE = "access code"
KEY = "key or token"
LINK_SECRET = "private part of a link"

_TOKEN = r"""(?:"[^"\n]{1,80}"|'[^'\n]{1,80}'|`[^`\n]{1,200}`|[^\s,;()\0]{2,200}(?<![.:?]))"""
_OWNER = r"(?: (?:for|to|on|of|at)(?: [\w'-]{1,20}){1,5}?)?"
_IS = r"(?:'s| (?:is|was|to|as)(?: (?:still|now|just|always|set to|currently|literally|actually))?:?| ?[:=]| -)"
_PASSWORD_LABEL = (
    r"pass(?:word|wd|phrase|code)|pwd?|p/w|creds|credentials|log-?in|wi-?fi(?: key| code)?|pass|secret|token|key"
)
_STATED_PASSWORD = re.compile(
    rf"(?<![a-z])(?P<label>{_PASSWORD_LABEL})\"?(?:{_OWNER}(?P<is>{_IS}) ?|,? \(?)"
    rf"(?=(?P<value>{_TOKEN}(?: ?/ ?{_TOKEN})?))",
    re.I,
)
_LOGIN_PAIR = re.compile(
    rf"\b(?:log(?:ged|s)? ?(?:in|on)|sign(?:ed)? in)(?: to(?: \w{{1,20}}){{1,3}}?)? (?:with|as|using) "
    rf"(?P<value>[\w.@-]{{2,40}}(?: ?[/:] ?| and )(?P<password>{_TOKEN}))"
    r"|(?<!\S)(?:-u|--user) (?P<basic>[\w.-]{1,40}:\S{3,80})",
    re.I,
)
_MIXED_WORD = re.compile(
    r"(?<![^\s(\"'`:=/])(?=[^\s\d]{0,40}\d)[A-Za-z\d][\w!@#$%^&*+-]{7,40}(?![^\s,;.)\"'`?])(?!\.\w)"
)
_SIGNING_IN = re.compile(
    r"\b(?:log(?:ged|ging)? ?(?:in|on)|sign(?:ed)?.in|pass(?:word|wd|code)|pw|creds|credentials?|admin|"
    r"root|auth|secret|token|ssh|wi-?fi)\b",
    re.I,
)
_PASSPHRASE = re.compile(
    r"\b(?:pass ?phrase|(?:seed|recovery) (?:phrase|words)|maiden name|security answer|memorable word)"
    r"(?: is|:| are) (?P<value>[^,.;!?\n]{3,200})",
    re.I,
)
_NAMED_AFTERWARDS = re.compile(
    r"\b(?:use[sd]?|using|enter|type|with|try) (?P<value>(?:\S{2,40} ){0,3}\S{2,40}) (?:as|for) (?:the|my|our|your) "
    r"(?:\w{1,12} )?(?:pass(?:word|phrase|code)|pin)\b(?! (?:reset|manager|field|policy))",
    re.I,
)
_LOCKED_WITH = re.compile(
    rf"\b(?:zipped|encrypted|(?:un)?lock(?:s|ed)|protected) with (?P<value>(?=\S{{0,40}}[a-z]{{4}}[-_\d]\w){_TOKEN})",
    re.I,
)
# What people say about a password, as opposed to the password.
_DESCRIPTIONS = word_set("""
    wrong right correct incorrect invalid weak strong long short same different blank empty fine case kept written
    set reset sent shown unknown optional missing broken never always usually often whatever hard easy enough change
    use log access default lost stolen forgotten good bad simple new old null none true false ask see make
    """)
_CODE_LABEL = (
    r"pin|cvv|cvc|otp|2fa|passcode|combination|combo|key ?safe|lock ?box|keypad|padlock|alarm|"
    r"(?:door|gate|entry|access|lock|safe|garage|shed|locker|building|security|verification|backup|recovery|"
    r"one-time|unlock|room|store|cupboard|buzzer|lab|key|box|meeting) (?:code|id)"
)
_DIGITS = r"(?P<value>[#*]?[a-z]{0,2}\d(?:[ -]?\d){2,11}[a-z]?[#*]?)(?![\w%]|[:.]\d)"
_CODES = (
    re.compile(rf"\b(?:{_CODE_LABEL})(?: code| number)?{_OWNER}(?:{_IS}|,)? ?\(?{_DIGITS}", re.I),
    re.compile(
        r"(?<!error )(?<!exit )(?<!status )(?<!fault )(?<!discount )(?<!promo )(?<!product )(?<!cost )(?<!response )"
        rf"\bcode(?:{_OWNER}{_IS}|(?<=\(code)|(?<=, code)|(?<=the code)) ?(?![1-5]\d\d\b){_DIGITS}",
        re.I,
    ),
    re.compile(rf"\b(?:an?|the) code(?:,| \(| of) ?(?![1-5]\d\d\b){_DIGITS}", re.I),
    re.compile(rf"\b(?:gate|door|lock|safe)(?:'s| is)(?: on| set to)? {_DIGITS}(?![ -]?[a-z])", re.I),
    re.compile(rf"{_DIGITS}(?= (?:opens|unlocks|gets you in|(?:on|into) the (?:keypad|padlock|door|gate|lock)))", re.I),
)
_HIDDEN_KEY = re.compile(
    r"\b(?:(?P<spare>spare) )?keys?(?:'s| is| are| lives?)?(?: kept| hidden| left)? "
    r"(?P<value>(?:under|behind|(?(spare)in(?:side)?|(?!))) (?:the|a|our|my)(?: [a-z]{2,15}){1,3})",
    re.I,
)
_KEYS = (
    re.compile(r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----.*?(?:-----END [A-Z ]{1,50}-----|\Z)", re.DOTALL),
    re.compile(
        r"(?<![\w-])(?:(?:sk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|xapp|hf|npm|pypi|whsec|shpat|dop|tok|pat|lucid)[_-]"
        r"(?=[\w-]{0,60}\d|[\w-]{24})|AKIA|ASIA(?=[A-Z\d]{16})|AIza|ya29\.|hvs\.|SG\.|eyJ)[\w.+/=-]{7,}(?<!\.)"
    ),
    re.compile(r"(?<=\b[Bb]earer )(?=\S{0,40}\d)[\w.+/=-]{8,}(?<!\.)"),
)
_LONG_WORD = re.compile(r"(?<![\w+/-])[\w+/-]{20,}+={0,2}")
_CHECKSUM_LABEL = re.compile(r"(?:commit|sha\d*|hash|digest|checksum|md5|revision|rev)\W{1,2}(?:is )?\Z", re.I)

_USER_AND_PASSWORD = re.compile(r"://(?P<value>[^\s/:@]{0,80}:[^\s/]{1,200}@)")
_SECRET_PARAMETER = re.compile(
    r"[?&#;][\w.-]{0,30}(?:token|key|secret|sig|signature|pass|password|passcode|pwd|auth|session|sid|code|invite|"
    r"credential|jwt|otp|mail|phone|user|uid|booking|account)=",
    re.I,
)
_SECRET_PATH = re.compile(
    r"(?:/(?:invites?|join|reset[\w-]{0,12}|verify|magic|token|webhooks?|share|private|bookings?|orders?|s|d|j)|"
    r"hooks\.slack\.com/services|discord\.gg|chat\.whatsapp\.com|meet\.google\.com)(?P<value>/(?=\S{0,40}"
    r"(?-i:[\dA-Z])|\w{3}-\w{4}-)\S{5,})",
    re.I,
)


def find_credentials(text: str) -> Iterator[Cut]:
    yield from _find_passwords(text)
    for pattern in (*_CODES, _HIDDEN_KEY):
        yield from (Cut(*match.span("value"), CODE) for match in pattern.finditer(text))
    for pattern in _KEYS:
        yield from (Cut(*match.span(), KEY) for match in pattern.finditer(text))
    for match in _LONG_WORD.finditer(text):
        if _looks_random(match.group()) and not _CHECKSUM_LABEL.search(
            text[max(0, match.start() - 20) : match.start()]
        ):
            yield Cut(*match.span(), KEY)


def find_link_secrets(text: str) -> Iterator[Cut]:
    """The parts of links that let a reader in. The rest of the link stays."""
    for link in LINK.finditer(text):
        start, end = link.start(), link.start() + len(link.group().rstrip(".,;:!?)]'"))
        if login := _USER_AND_PASSWORD.search(text, start, end):
            yield Cut(*login.span("value"), LINK_SECRET)
        if path := _SECRET_PATH.search(text, start, end):
            yield Cut(*path.span("value"), LINK_SECRET)
        if tail := re.compile(r"[?#].*").search(text, start, end):
            values = re.split(r"[=&]", tail.group())
            if _SECRET_PARAMETER.search(tail.group()) or "@" in tail.group() or any(map(_looks_random, values)):
                yield Cut(*tail.span(), LINK_SECRET)
        for segment in re.compile(r"/[\w-]{20,}").finditer(text, start, end):
            if _looks_random(segment.group()) and not re.search(
                r"/(?:commit|blob|tree)\Z", text[start : segment.start()]
            ):
                yield Cut(segment.start(), end, LINK_SECRET)
                break


def _find_passwords(text: str) -> Iterator[Cut]:
    for match in _STATED_PASSWORD.finditer(text):
        label, value = match["label"].lower(), match["value"]
        is_stated = label.startswith(("passw", "passc", "passp", "pw")) and match["is"] not in (None, " to", " as")
        if _looks_chosen(value, strictly=label in ("key", "pass", "token", "wifi", "login")) or (
            is_stated and _could_be_password(value)
        ):
            yield Cut(*match.span("value"), KEY if label in ("key", "token", "secret") else PASSWORD)
    for match in _LOGIN_PAIR.finditer(text):
        if match["basic"]:
            yield Cut(*match.span("basic"), PASSWORD)
        elif " and " not in match["value"] or _looks_chosen(match["password"], strictly=True):
            yield Cut(*match.span("value"), PASSWORD)
    for pattern in (_PASSPHRASE, _NAMED_AFTERWARDS, _LOCKED_WITH):
        yield from (Cut(*match.span("value"), PASSWORD) for match in pattern.finditer(text))
    for match in _MIXED_WORD.finditer(text):
        if _has_password_shape(match[0], near=text[max(0, match.start() - 60) : match.end() + 40]):
            yield Cut(*match.span(), PASSWORD)


def _has_password_shape(word: str, *, near: str) -> bool:
    """A word with digits, letters and a symbol inside is nothing else. A milder one counts near talk of signing in."""
    if not re.search(r"[a-z]{2}", word):
        return False
    if re.search(r"\w[!$%^&*]\w|[A-Za-z][#@]\d+\Z", word):
        return True
    is_mixed = re.search(r"[A-Z][a-z]{2}.*\d\d|[a-z]\d[a-z].*\d|[a-z]{3}-[a-z]{3,}-\d\d|[a-z]{4}\d{2,4}!?\Z", word)
    return bool(is_mixed and _SIGNING_IN.search(near))


def _could_be_password(value: str) -> bool:
    word = value.lower().rstrip("!")
    return word not in FUNCTION_WORDS | _DESCRIPTIONS and not re.fullmatch(
        r"[a-z]{2,9}(?:ed|ing|ly)|\w+n't|\d\d?", word
    )


def _looks_chosen(value: str, *, strictly: bool) -> bool:
    """Whether a word is unlike prose. `strictly` is for labels such as "key" that have everyday meanings too."""
    value = value.rstrip("!")
    if len(value) < 6 or (re.fullmatch(r"[$£€]?[\d.,]+-?[a-z]{0,7}", value) and not value.isdigit()):
        return False
    if re.search(r"\d|\w[!@#$%^&*]", value):
        return value.lower() not in ("ed25519", "sha256", "oauth2", "base64", "1password")
    return value.count("-") >= 2 or (not strictly and bool(re.search(r"""^["'`]|[a-z][A-Z_/]""", value)))


def _looks_random(word: str) -> bool:
    """Generated keys keep switching between digits, capitals and small letters; names and slugs do not."""
    kinds = [0 if character.isdigit() else 1 + character.isupper() for character in word if character.isalnum()]
    switches = sum(first != second for first, second in pairwise(kinds))
    longest = max(map(len, re.split(r"[-_/]", word)))
    return len(kinds) >= 16 and 0 in kinds and longest >= 12 and switches >= 0.3 * len(kinds)
