"""`python -m network.disclosure.teaching` rewrites `data/tagger.npz`."""

import os

import django
import numpy as np


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lucid.settings")
    django.setup()
    from network.disclosure.tagger import WEIGHTS
    from network.disclosure.teaching.learning import learn, read_lessons
    from network.disclosure.teaching.lessons import compose_lessons

    np.savez(WEIGHTS, allow_pickle=False, **learn(read_lessons(compose_lessons())))


if __name__ == "__main__":
    main()
