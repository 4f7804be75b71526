from typing import Any

from django.core.management.base import BaseCommand, CommandError

from network.disclosure.topics import fit_topics, fitted_path
from network.encoder import ModelUnavailableError, encoder_name
from network.encoder.store import fetch_model, model_folder
from network.pretrained import needed_models


class Command(BaseCommand):
    help = "Download and convert the models that Lucid uses, unless they are cached."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            for name in needed_models():
                if not model_folder(name).is_dir():
                    self.stdout.write(f"Fetching {name}. This happens once.")
                    self.stdout.flush()
                    fetch_model(name)
            if not fitted_path(encoder_name()).exists():
                self.stdout.write("Teaching the disclosure gate its examples. This happens once.")
                self.stdout.flush()
                fit_topics(encoder_name())
        except ModelUnavailableError as error:
            raise CommandError(str(error)) from error
