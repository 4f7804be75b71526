"""Gives a user one of everything, with a secret in it, for the tests that span every app. See README.md."""

from importlib import import_module
from pathlib import Path

from django.apps import apps
from django.db import connection
from django.test import Client

# The gate lets it through, and no page or library has it by chance.
SECRET = "quillwort"


def plant_everything(owner, peer):
    """The ids of the owner's objects. The core comes first, so the others can build on its finding."""
    names = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py"))
    installed = ["core", *(name for name in names if name in apps.app_configs)]
    return [str(id) for name in installed for id in import_module(f"tests.plants.{name}").plant(owner, peer, SECRET)]


def tables():
    """Every row of every table, as text."""
    found = {}
    with connection.cursor() as cursor:
        for name in connection.introspection.table_names():
            cursor.execute(f'SELECT each_row::text FROM "{name}" each_row ORDER BY 1')
            found[name] = [row for (row,) in cursor.fetchall()]
    return found


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client
