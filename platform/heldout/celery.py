"""The Celery app, and the workers that run inside the web process."""

import threading
from typing import Any

from celery import Celery, bootsteps
from django.conf import settings

from challenges.models import Job
from challenges.tasks import check_sandbox, sweep
from challenges.work.jobs import release_leases

SWEEP_SECONDS = 2.0
FILE_WORKERS = 2
BUILD_WORKERS = 2


class Sweeper(bootsteps.StartStopStep):
    """A worker sweeps by its own timer, so that no scheduler process is needed."""

    requires = ("celery.worker.components:Timer",)

    def start(self, parent: Any) -> None:
        sweep.delay()
        parent.timer.call_repeatedly(SWEEP_SECONDS, sweep.delay)


def _app_for(queue: Job.Queue) -> Celery:
    """Which queue a worker reads is a setting of its app, so each has an app of its own."""
    app = Celery(f"heldout-{queue}", set_as_current=False)
    app.config_from_object("django.conf:settings", namespace="CELERY")
    app.conf.task_default_queue = queue.value
    return app


app = _app_for(Job.Queue.FILES)
app.steps["worker"].add(Sweeper)


def start_embedded_workers() -> None:
    # These are the site's only workers, so whoever holds a lease has died.
    release_leases()
    check_sandbox.apply_async(queue=Job.Queue.PIPELINES.value)
    _start_worker(app, FILE_WORKERS)
    _start_worker(_app_for(Job.Queue.PIPELINES), settings.PIPELINE_WORKERS)
    _start_worker(_app_for(Job.Queue.BUILDS), BUILD_WORKERS)


def _start_worker(app: Celery, threads: int) -> None:
    worker = app.WorkController(
        pool_cls="threads",
        concurrency=threads,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    threading.Thread(target=worker.start, name=app.main, daemon=True).start()
