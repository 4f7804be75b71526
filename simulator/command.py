"""What the simulator's commands share."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser

from simulator.client import Lucid


class SimulatorCommand(BaseCommand):
    requires_system_checks: list[str] = []  # they need no database, only a running Lucid

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--url", default=settings.LUCID_PUBLIC_URL, help="Where Lucid runs (%(default)s).")

    @contextmanager
    def connect(self, options: dict[str, Any]) -> Iterator[Lucid]:
        with closing(Lucid(options["url"])) as lucid:
            lucid.require_ingress()
            yield lucid
