from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser

from lucid.embedded.backups import restore_backup


class Command(BaseCommand):
    help = "Load a file that `lucid backup` wrote into a new home or an empty database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("source", type=Path, help="the backup")

    def handle(self, *, source: Path, **options: Any) -> None:
        restore_backup(source=source)
        self.stdout.write(f"Restored {source}. Start Lucid as usual.")
