from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand
from tqdm import tqdm

from network.encoder import encoder_name
from network.reembedding import reembed, stale_vectors


class Command(BaseCommand):
    help = "Fetch the configured encoder, and remake every vector that another one made."

    def handle(self, *args: Any, verbosity: int, **options: Any) -> None:
        call_command("fetch_models")
        total = sum(rows.count() for rows in stale_vectors())
        if total:
            with tqdm(desc="Re-embedding", total=total, unit=" texts") as bar:
                reembed(on_progress=bar.update)
        if verbosity:
            self.stdout.write(f"Remade {total:,} vectors. All are now made by {encoder_name()}.")
