"""Finds ways to reach or visit a person: e-mail addresses, handles, phone numbers and street addresses."""

import re
from collections.abc import Iterator

import phonenumbers

from network.disclosure.results import Cut
from network.disclosure.words import FUNCTION_WORDS, plain_words, word_before, word_set

EMAIL = "e-mail address"
HANDLE = "online handle"
PHONE = "phone number"
ADDRESS = "street address"

_AT = r"(?:\s?@\s?|\s?[\[({<]\s?at\s?[\])}>]\s?|[_-]at[_-])"
_SPELT_DOT = r"(?:\s?[\[({<]\s?(?:dot|\.)\s?[\])}>]\s?|\sdot\s|\s\.\s)"
_DOT = rf"(?:\.|{_SPELT_DOT})"
_MAILBOX = rf"(?<![\w.+-])[\w.+'-]{{1,64}}+(?:(?:{_SPELT_DOT}|\sunderscore\s)[\w+-]{{1,30}}+){{0,3}}"
_DOMAIN = rf"[\w-]{{1,63}}+(?:{_DOT}[a-z][\w-]{{1,62}}+){{1,4}}"
_PROVIDERS = r"(?:g(?:oogle)?mail|hotmail|outlook|yahoo|icloud|proton(?:mail)?|fastmail|aol|gmx|btinternet)"
_EMAILS = (
    re.compile(rf"{_MAILBOX}{_AT}(?:{_DOMAIN}|{_PROVIDERS}\b)", re.I),
    re.compile(rf"{_MAILBOX}\sat\s[\w-]{{1,63}}+(?:{_SPELT_DOT}[a-z]{{2,20}}\b){{1,3}}", re.I),
    re.compile(rf"{_MAILBOX}\sat\s{_PROVIDERS}\b(?:{_DOT}[a-z]{{2,3}}\b){{0,2}}", re.I),
)
# "jo at example.org" is an address only where mail is the subject; "cheaper at example.org" is a link.
_EMAIL_WITH_PLAIN_AT = re.compile(
    rf"\b(?:e-?mail|mail|write to|contact|reach|i'?m)(?: (?:me|us|is|on|at|address|him|her)){{0,3}}:? "
    rf"(?P<value>{_MAILBOX}\sat\s{_DOMAIN})",
    re.I,
)
_SERVICES = (
    r"(?:insta(?:gram)?|ig|telegram|signal|snap(?:chat)?|discord|skype|twitter|tiktok|wechat|venmo|paypal|cashapp|"
    r"facebook|fb|whatsapp|slack|strava|linkedin|github|reddit)"
)
_MARKED_HANDLE = r"(?=[\w.#-]{0,30}[_.#\d]\w|[\w.]{0,30}\d)[a-z][\w.#-]{2,30}\w"
_HANDLES = (
    re.compile(r"(?<![\w@/`])(?P<value>@[a-z][\w.-]{1,30}\w)(?![\w/(])", re.I),
    re.compile(
        rf"\b(?:my {_SERVICES}|handle|user ?name|{_SERVICES} (?:id|name))(?: is|:) (?P<value>[\w.#$-]{{2,30}}\w)", re.I
    ),
    re.compile(
        rf"\b(?:(?:me|i'?m) on {_SERVICES},?(?: at| as)?|{_SERVICES}(?::| me at| as)) (?P<value>{_MARKED_HANDLE})", re.I
    ),
    re.compile(rf"\b(?:i'?m|me at|me as) (?P<value>{_MARKED_HANDLE}) on {_SERVICES}\b", re.I),
)
_PROFILE_LINK = re.compile(
    r"(?<![\w./])(?:https?://)?(?:www\.)?(?:linkedin\.com/in|wa\.me|t\.me|paypal\.me|calendly\.com|"
    r"(?:facebook|instagram)\.com(?!/(?:groups|events|marketplace|p)/))/[\w./%-]{1,80}\w/?",
    re.I,
)
_NOT_HANDLES = word_set("@here @channel @everyone @media @import @property @override @dataclass @latest @home @param")

_DIGIT_RUN = re.compile(r"(?<![\w/$£€#=.-])(?:\+ ?)?\(?\d(?:(?:[ .-]|\) ?| ?\(| - )?\d){5,24}(?![\w%]|[:/]\d)")
_NOT_A_PHONE = re.compile(
    r"(?:19|20)\d\d[-.][01]?\d[-.][0-3]?\d|[0-3]?\d[-.][0-3]?\d[-.](?:19|20)?\d\d"  # a date
    r"|\d{1,3}(?:\.\d{1,3}){3}|\d+\.\d+|\d{1,2}(?:\.\d{1,5}){2,3}"  # an IP address, a decimal, a version
    r"|[1-9]\d{0,2}(?:[ .]\d{3})*[ .]000|[1-9]\d{0,3}0 ?- ?[1-9]\d{0,3}00|(?:19|20)\d\d ?- ?(?:19|20)\d\d"  # sums
    r"|[\d.]{4,5} ?- ?\d\d?\.\d\d|[01]\d[03]0 ?- ?[012]\d[03]0|97[89][\d -]{10,14}"  # opening hours, an ISBN
)
_CALLING = re.compile(
    r"\b(?:call|ring|text|txt|sms|phone|ph|tel|telephone|mob|mobile|cell|whatsapp|signal|fax|contact|reach|dial|"
    r"landline|message|number|i'?m on|i am on)\b[^\d.!?]{0,30}\.? ?\Z",
    re.I,
)
_OF_A_THING = re.compile(
    r"\b(?:isbn|ean|upc|sku|part|model|item|article|product|catalog(?:ue)?|error|errno|build|version|commit|run|job|"
    r"bug|issue|pr|seed|timestamp|epoch|pmid|lot|batch|limit|size|sizes|ports?)\b(?: (?:number|no|code|id|"
    r"is|of|to)){0,2}\W{0,3}\Z",
    re.I,
)
_DIGIT_WORD = r"(?:zero|oh|one|two|three|four|five|six|seven|eight|nine|double|triple|hundred|\d{1,5})"
_SPELT_PHONE = re.compile(rf"\b{_DIGIT_WORD}(?:[ ,-]{{1,2}}{_DIGIT_WORD}\b){{6,15}}", re.I)
_EXTENSION = re.compile(r"\b(?:ext\.?|extension|extn|(?<=on )x|(?<=\d )x(?=\d{3,5}\b(?! ?x))) ?\d{3,5}\b", re.I)
_PHONE_REGIONS = ("US", "GB", "IN", "AU", "FR", "ES")

_STREET_TYPES = (
    r"(?:street|st|road|rd|avenue|ave|lane|ln|drive|close|crescent|cres|terrace|way|court|ct|place|pl|gardens|grove|"
    r"square|boulevard|blvd|mews|row|hill|walk|parade|rise|view|park|green|circle|trail|highway|wharf|quay|house|"
    r"cottages|villas|mansions|buildings|heights|dr|wynd|brae|chase|approach|loan|parkway|plaza|alley|vale|"
    r"croft|yard|end|meadows?|fields?|mead|bank|gate|fold|ridge|loop|circuit|cct|pde|tce|pkwy|hwy|sq|esplanade|marg)"
)
_PLAIN_STREET_TYPES = word_set(
    "street st road rd avenue ave lane ln crescent terrace boulevard blvd mews gardens grove cct pde tce pkwy"
)
_UNIT = r"(?:flat|apt\.?|apartment)\s#?\d{1,4}[a-z]?\b"
_STREET = re.compile(
    rf"(?<![\w$£€.:/-])(?:{_UNIT},? (?:at |in )?)?(?:(?:no\.?|number) ?)?\d{{1,5}}[a-z]?(?:[-/]\d{{1,4}})?,? "
    rf"(?P<name>(?:(?:[a-z][a-z'.-]{{0,20}}|\d{{1,3}}(?:st|nd|rd|th)) ){{1,3}}?)(?P<type>{_STREET_TYPES})\b"
    rf"(?: (?:{_STREET_TYPES}|[ns][ew])\b)?(?:,? {_UNIT})?",
    re.I,
)
_MEASURES = word_set("""
    min mins minute minutes hour hours hr day days week weeks year years mile miles km metre metres meter meters m cm
    mm inch ft foot tb gb kg g wheel speed lane star bed bedroom storey person people pm am x quid pounds dollars euros
    hard usb flash ssd different new old free spare small big large
    """)
_OTHER_ADDRESSES = (
    re.compile(
        rf"\b{_UNIT}(?:,? (?:[a-z'-]{{2,20}} ){{1,2}}{_STREET_TYPES}\b)?(?! ?(?:%|percent|quid|pounds|dollars))", re.I
    ),
    re.compile(
        r"\b(?:[A-PR-UWYZ][A-HK-Y]?\d[A-Z\d]? \d(?!am|pm|nd|rd|st|th|gb|tb|hz|ft|lb)[ABD-HJLNP-UW-Z]{2})\b", re.I
    ),
    re.compile(r"\b[A-Z]\d[A-Z] \d[A-Z]\d\b|(?<=, )[A-Z]{2} \d{5}(?:-\d{4})?\b"),
    re.compile(r"\bp\.? ?o\.? box \d{1,6}\b|\b(?:zip|post) ?code(?: is|:)? \d{4,6}\b", re.I),
    re.compile(r"(?:(?<=\bat )|(?<=\bfrom )|(?<=\boutside ))(?:number|no\.?) ?\d{1,4}[a-z]?\b", re.I),
    re.compile(
        r"\b[a-z-]{2,30}(?:strasse|straße|str\.|weg|gasse|platz|straat|gracht|laan|gatan|vej|gade) \d{1,4}[a-z]?\b",
        re.I,
    ),
    re.compile(
        r"\b(?:\d{1,4},? (?:rue|avenue|allee|chemin)|calle|avenida|rua)(?: (?:de|du|des|la|da|"
        r"do)){0,2} [a-z'-]{3,20}(?:,? \d{1,4})?",
        re.I,
    ),
    re.compile(r"(?<![\d.])-?\d{1,2}\.\d{4,9}, ?-?\d{1,3}\.\d{4,9}\b"),
)
# A number before capitalised words, where a place is expected, whatever the street's last word.
_NUMBERED_PLACE = re.compile(
    r"\b(?i:at|outside|address is|live in) (?P<value>\d{1,4}[a-z]? "
    r"(?!(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:\b|uary|ruary|ch\b|il\b|e\b|y\b|ust\b|tember|"
    r"ober|ember)|May\b|\w+day\b)"
    r"[A-Z][a-z'-]{2,20}(?: [A-Z][a-z'-]{2,20}){1,2})"
)
_HOME_STREET = re.compile(
    r"\b(?:(?:i|we) (?:live|stay)|(?:my|our) (?:house|flat|home|place|apartment)(?: is)?) (?:on|in|at|off) "
    rf"(?P<value>(?!the |a )(?:[a-z'-]{{2,20}} ){{1,2}}{_STREET_TYPES})\b",
    re.I,
)


def find_contacts(text: str) -> Iterator[Cut]:
    yield from _find_emails(text)
    yield from _find_handles(text)
    yield from _find_phones(text)
    yield from _find_addresses(text)


def find_profile_links(text: str) -> Iterator[Cut]:
    return (Cut(*match.span(), HANDLE) for match in _PROFILE_LINK.finditer(text))


def _find_emails(text: str) -> Iterator[Cut]:
    for pattern in _EMAILS:
        yield from (Cut(*match.span(), EMAIL) for match in pattern.finditer(text) if not match[0].startswith("git@"))
    for match in _EMAIL_WITH_PLAIN_AT.finditer(text):
        yield Cut(*match.span("value"), EMAIL)


def _find_handles(text: str) -> Iterator[Cut]:
    for pattern in _HANDLES:
        for match in pattern.finditer(text):
            if match["value"].lower() not in _NOT_HANDLES | FUNCTION_WORDS:
                yield Cut(*match.span("value"), HANDLE)


def _find_phones(text: str) -> Iterator[Cut]:
    for match in _DIGIT_RUN.finditer(text):
        if kind := _kind_of_digits(match.group(), text[max(0, match.start() - 50) : match.start()]):
            unclosed_bracket = match.group().startswith("(") and ")" not in match.group()
            yield Cut(match.start() + unclosed_bracket, match.end(), kind)
    for match in _SPELT_PHONE.finditer(text):
        if len(re.findall(r"[a-zA-Z]+", match.group())) >= 3:
            yield Cut(*match.span(), PHONE)
    yield from (Cut(*match.span(), PHONE) for match in _EXTENSION.finditer(text))


def _kind_of_digits(run: str, before: str) -> str:
    """What a run of digits is, or nothing if it identifies nobody."""
    digits = sum(character.isdigit() for character in run)
    if _NOT_A_PHONE.fullmatch(run.lstrip("(")) or _OF_A_THING.search(before):
        return ""
    if _CALLING.search(before) or re.fullmatch(r"\d{3}-\d{4}|\d{4}[ -]\d{4}|[+0][\d ().-]{8,}", run):
        return PHONE if digits <= 15 else "account number"
    is_list = all(len(group) <= 2 for group in re.findall(r"\d+", run))
    if digits < 8 or is_list or run.endswith("00000"):
        return ""
    return PHONE if _can_be_dialled(run) else "account number"


def _can_be_dialled(run: str) -> bool:
    try:
        return any(phonenumbers.is_valid_number(phonenumbers.parse(run, region)) for region in _PHONE_REGIONS)
    except phonenumbers.NumberParseException:
        return False


def _find_addresses(text: str) -> Iterator[Cut]:
    position = 0
    while match := _STREET.search(text, position):
        position = match.start("name")
        if _is_street(match):
            yield Cut(*match.span(), ADDRESS)
    for pattern in _OTHER_ADDRESSES:
        yield from (Cut(*match.span(), ADDRESS) for match in pattern.finditer(text))
    for pattern in (_NUMBERED_PLACE, _HOME_STREET):
        yield from (Cut(*match.span("value"), ADDRESS) for match in pattern.finditer(text))


def _is_street(match: re.Match[str]) -> bool:
    """Tells "12 mill close" from "a 20 minute drive"."""
    name = plain_words(match["name"])
    if match["name"].istitle() and match["type"].istitle():
        return True
    if FUNCTION_WORDS.intersection(name) or _MEASURES.intersection(name[-1:]) or name[0] in ("min", "minute"):
        return False
    located = word_before(match.string, match.start()) in (
        "at",
        "to",
        "from",
        "is",
        "outside",
        "address",
        "in",
        "on",
        "",
    )
    return located or match["type"].lower() in _PLAIN_STREET_TYPES
