from django.apps import AppConfig


class LucidConfig(AppConfig):
    name = "lucid"

    def ready(self) -> None:
        # Lower apps send tasks by name through the default Celery app, which this import sets.
        import lucid.celery  # noqa: F401
