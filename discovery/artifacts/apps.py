from django.apps import AppConfig


class Artifacts(AppConfig):
    name = "discovery.artifacts"

    def ready(self) -> None:
        from discovery.artifacts.changes import keep_original
        from network.imports.signals import original_kept

        original_kept.connect(keep_original)
