from lucid.settings import *  # noqa: F403
