"""Dreams. `docs/assistants.md` explains each."""

from django.core.exceptions import ImproperlyConfigured

from lucid.environment import count, text


def _probability(name: str, default: float) -> float:
    value = text(name, str(default))
    if not value.replace(".", "", 1).isdecimal() or float(value) > 1:
        raise ImproperlyConfigured(f"{name} is {value!r}; set it to a number from 0 to 1, such as {default}.")
    return float(value)


LUCID_DREAM_ENTRIES = count("LUCID_DREAM_ENTRIES", 20)
LUCID_DREAM_TOKENS = count("LUCID_DREAM_TOKENS", 4_000)
LUCID_DREAM_PROBABILITY = _probability("LUCID_DREAM_PROBABILITY", 0.7)

LUCID_MAX_ABSORBED = count("LUCID_MAX_ABSORBED", 50_000)
LUCID_MAX_DREAM = count("LUCID_MAX_DREAM", 100_000)
# A full buffer can always dream, or nothing would ever empty it.
LUCID_BUFFER_ENTRIES = max(count("LUCID_BUFFER_ENTRIES", 1_000), LUCID_DREAM_ENTRIES)
LUCID_ARCHIVE_ENTRIES = count("LUCID_ARCHIVE_ENTRIES", 1_000)
