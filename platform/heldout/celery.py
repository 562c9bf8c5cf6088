"""The Celery apps. Which queue a worker reads is a setting of its app, so each has its own."""

from celery import Celery

from challenges.models import Job


def _app_for(queue: Job.Queue) -> Celery:
    # Without Celery's own handling of Django, which would reconnect for every task.
    app = Celery(f"heldout-{queue}", set_as_current=False, fixups=[])
    app.config_from_object("django.conf:settings", namespace="CELERY")
    app.conf.task_default_queue = queue.value
    return app


APPS = {queue: _app_for(queue) for queue in Job.Queue}
