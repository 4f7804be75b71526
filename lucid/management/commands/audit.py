from typing import Any

from django.core.management.base import BaseCommand, CommandError

from lucid.audit import CHECKS, audit


class Command(BaseCommand):
    help = "Check the stored data against Lucid's rules. It changes nothing, and prints ids but no text."

    def handle(self, *args: Any, **options: Any) -> None:
        broken = audit()
        for rule, ids in broken.items():
            self.stdout.write(f"{rule}: {len(ids):,}, such as {', '.join(ids[:3])}")
        if broken:
            raise CommandError(f"{len(broken)} of {len(CHECKS)} checks failed.")
        self.stdout.write(f"All {len(CHECKS)} checks passed.")
