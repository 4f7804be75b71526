"""Django settings. Every value that an operator may change comes from the environment or a `.env` file."""

import django_stubs_ext

from lucid.settings.apps import *  # noqa: F403
from lucid.settings.artifacts import *  # noqa: F403
from lucid.settings.brains import *  # noqa: F403
from lucid.settings.dreams import *  # noqa: F403
from lucid.settings.feeds import *  # noqa: F403
from lucid.settings.imports import *  # noqa: F403
from lucid.settings.introductions import *  # noqa: F403
from lucid.settings.limits import *  # noqa: F403
from lucid.settings.logs import *  # noqa: F403
from lucid.settings.notifications import *  # noqa: F403
from lucid.settings.servers import *  # noqa: F403
from lucid.settings.sign_in import *  # noqa: F403
from lucid.settings.tasks import *  # noqa: F403
from lucid.settings.triggers import *  # noqa: F403
from lucid.settings.web import *  # noqa: F403
from lucid.settings.webhooks import *  # noqa: F403

django_stubs_ext.monkeypatch()
