"""What decides in a wake, and the models that matching and the disclosure gate use."""

from lucid.environment import choice, count, flag, seconds, text

LUCID_BRAIN = choice("LUCID_BRAIN", "local", "openai")
LUCID_ENCODER = text("LUCID_ENCODER", "sentence-transformers/all-mpnet-base-v2")
LUCID_ENCODER_THREADS = count("LUCID_ENCODER_THREADS", 1)
LUCID_ALLOW_NAMES = flag("LUCID_ALLOW_NAMES")

OPENAI_API_KEY = text("OPENAI_API_KEY")
OPENAI_BASE_URL = text("OPENAI_BASE_URL")
LUCID_MODEL = text("LUCID_MODEL")
LUCID_MODEL_TIMEOUT_SECONDS = seconds("LUCID_MODEL_TIMEOUT_SECONDS", 60)
LUCID_STEP_CALLS = count("LUCID_STEP_CALLS", 8)
LUCID_WAKE_CALLS = count("LUCID_WAKE_CALLS", 24)
LUCID_WAKE_TOKENS = count("LUCID_WAKE_TOKENS", 60_000)
LUCID_WAKE_SECONDS = seconds("LUCID_WAKE_SECONDS", 180)
LUCID_DAILY_TOKENS = count("LUCID_DAILY_TOKENS", 300_000)
