"""Celery only hurries things along: PostgreSQL knows all the work, so nothing here is durable."""

from lucid.settings.limits import LUCID_SWEEP_SECONDS

CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_DEFAULT_QUEUE = "live"
# Workers drain "live" before "bulk", so that a person's own save overtakes a backlog of inputs.
CELERY_TASK_QUEUES: dict[str, dict[str, str]] = {"live": {}, "bulk": {}}
CELERY_BROKER_TRANSPORT_OPTIONS = {"queue_order_strategy": "priority", "socket_connect_timeout": 2}
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_PUBLISH_RETRY_POLICY = {"max_retries": 1}
# A task is taken only when a process is free for it, or a bulk one that was taken early would go first.
CELERY_WORKER_DISABLE_PREFETCH = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
CELERY_DB_REUSE_MAX = 1000

CELERY_BEAT_SCHEDULER = "lucid.scheduler:Scheduler"
CELERY_BEAT_SCHEDULE = {
    "sweep": {"task": "agents.sweep", "schedule": LUCID_SWEEP_SECONDS, "options": {"expire_seconds": 60}},
    "prune": {"task": "agents.prune", "schedule": 6 * 60 * 60, "options": {"queue": "bulk"}},
}
