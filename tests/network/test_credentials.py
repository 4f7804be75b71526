import pytest

from network.credentials import Undecryptable, decrypt, encrypt


def test_a_secret_is_readable_under_its_key_or_a_fallback_and_no_other(settings):
    token = encrypt("pässword")
    assert "ssword" not in token
    old, settings.SECRET_KEY = settings.SECRET_KEY, "another key"
    with pytest.raises(Undecryptable):
        decrypt(token)
    settings.SECRET_KEY_FALLBACKS = [old]
    assert decrypt(token) == "pässword"
