"""Encrypts secrets that Lucid must be able to read again, so that a copy of the database alone does not reveal them."""

from base64 import urlsafe_b64encode
from typing import TYPE_CHECKING

from django.conf import settings
from django.utils.crypto import salted_hmac

if TYPE_CHECKING:
    from cryptography.fernet import MultiFernet


class Undecryptable(ValueError):
    """It was encrypted under a secret key that is now neither SECRET_KEY nor one of SECRET_KEY_FALLBACKS."""


def encrypt(text: str) -> str:
    return _cipher().encrypt(text.encode(errors="surrogatepass")).decode()


def decrypt(token: str) -> str:
    from cryptography.fernet import InvalidToken

    try:
        return _cipher().decrypt(token.encode(errors="replace")).decode(errors="surrogatepass")
    except InvalidToken:
        raise Undecryptable("This secret was stored under another LUCID_SECRET_KEY. Enter it again.") from None


def _cipher() -> "MultiFernet":
    from cryptography.fernet import Fernet, MultiFernet

    secrets = [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]
    keys = [salted_hmac("lucid.credentials", "", secret=secret, algorithm="sha256").digest() for secret in secrets]
    return MultiFernet([Fernet(urlsafe_b64encode(key)) for key in keys])
