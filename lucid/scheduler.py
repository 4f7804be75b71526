from django_celery_beat.schedulers import DatabaseScheduler


class Scheduler(DatabaseScheduler):  # type: ignore[misc]
    def schedule_changed(self) -> bool:
        """The schedule comes from the settings, so it changes only with a restart.

        Two Beats would take each other's saves for changes, reload stale run times, and flood the queue.
        """
        return False
