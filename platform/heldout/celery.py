"""The Celery app, and the worker that runs inside the web process."""

import threading
from typing import Any

from celery import Celery, bootsteps

from challenges.tasks import sweep
from challenges.work.jobs import release_leases

SWEEP_SECONDS = 2.0
EMBEDDED_THREADS = 2


class Sweeper(bootsteps.StartStopStep):
    """Every worker sweeps, so that no scheduler process is needed."""

    requires = ("celery.worker.components:Timer",)

    def start(self, parent: Any) -> None:
        sweep.delay()
        parent.timer.call_repeatedly(SWEEP_SECONDS, sweep.delay)


app = Celery("heldout")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.steps["worker"].add(Sweeper)


def start_embedded_worker() -> None:
    # This is the site's only worker, so whoever holds a lease has died.
    release_leases()
    worker = app.WorkController(
        pool_cls="threads",
        concurrency=EMBEDDED_THREADS,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    threading.Thread(target=worker.start, name="worker", daemon=True).start()
