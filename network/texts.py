"""The checks that every text from outside passes before it is stored."""

import unicodedata

from network.models import Sharing
from network.refusals import Invalid, TooLarge

MAX_NAME = 100
MAX_KEY = 200


def clean_text(value: object, *, field: str, limit: int, optional: bool = False) -> str:
    if not isinstance(value, str):
        raise Invalid("This must be text.", field=field)
    # Browsers send CRLF and count it as one character.
    text = value.replace("\r\n", "\n").strip()
    if len(text) > limit:
        raise TooLarge(f"This is {len(text):,} characters long; the limit is {limit:,}.", field=field)
    if "\0" in text:
        raise Invalid("This contains a NUL character, which cannot be stored.", field=field)
    try:
        text.encode()
    except UnicodeEncodeError:
        raise Invalid("This contains an unpaired surrogate, which is not valid Unicode.", field=field) from None
    if any(unicodedata.category(character)[0] not in "CZ" for character in text):
        return text
    if optional:
        return ""
    raise Invalid("This must not be blank.", field=field)


def clean_line(value: object, *, field: str, limit: int = MAX_NAME, optional: bool = False) -> str:
    return " ".join(clean_text(value, field=field, limit=limit, optional=optional).split())


def clean_key(value: object) -> str:
    return clean_text(value, field="key", limit=MAX_KEY, optional=True)


def clean_sharing(value: object) -> str:
    if value not in Sharing.values:
        raise Invalid(f"Choose one of {', '.join(Sharing.values)}.", field="sharing")
    return str(value)
