from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser
from django.utils import timezone

from lucid.embedded.backups import write_backup


class Command(BaseCommand):
    help = "Write the database and the secret key to one file. Lucid may be running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("target", nargs="?", default=".", help="a new file, or a folder for a dated one")

    def handle(self, *, target: str, **options: Any) -> None:
        path = Path(target)
        if path.is_dir() or target.endswith("/"):
            path /= f"lucid-{timezone.now():%Y%m%dT%H%M%SZ}.tar"
        write_backup(target=path)
        self.stdout.write(f"Wrote {path}. It holds everyone's private text, so keep it private.")
