"""The threads that do a process's jobs: within the site on a laptop, or in `heldout worker`."""

import logging
import os
import threading
from collections.abc import Callable
from typing import Any, NoReturn

from django.conf import settings
from django.utils import timezone

from challenges.authoring.reveal import reveal_closed_challenges
from challenges.models import Job
from challenges.outages import release_connection
from challenges.tasks import work
from challenges.uncertainty.scheduling import queue_resampling
from challenges.work.presence import presence
from heldout.celery import APPS

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 1.0
BEATS_A_LEASE = 5


def start_workers() -> None:
    threads = {
        Job.Queue.PIPELINES: settings.PIPELINE_WORKERS,
        Job.Queue.EXERCISES: settings.PIPELINE_WORKERS,
        Job.Queue.FILES: 2,
        Job.Queue.BUILDS: 2,
        Job.Queue.STATISTICS: 2,
    }
    workers = {queue.value: _start_celery(queue, count) for queue, count in threads.items()}

    def sweep() -> None:
        """Past the broker, so that work goes on while that is down."""
        due = Job.objects.filter(available_at__lte=timezone.now())
        for queue in due.values_list("queue", flat=True).distinct():
            workers[queue].pool.executor.submit(work.run, queue)
        reveal_closed_challenges()

    _repeat(sweep, SWEEP_SECONDS)
    _repeat(queue_resampling, SWEEP_SECONDS)
    _repeat(presence.beat, settings.LEASE_SECONDS / BEATS_A_LEASE)


def stop_workers(patience: float) -> NoReturn:
    """Finish the running jobs within that many seconds or hand them back, and end the process."""
    try:
        presence.leave(patience)
    finally:
        os._exit(0)  # Python would wait for the threads whose jobs were handed back


def _start_celery(queue: Job.Queue, threads: int) -> Any:
    worker = APPS[queue].WorkController(
        pool_cls="threads",
        concurrency=threads,
        use_eventloop=False,  # a process has only one
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    threading.Thread(target=worker.start, name=f"celery-{queue}", daemon=True).start()
    return worker


def _repeat(step: Callable[[], None], seconds: float) -> None:
    def loop() -> None:
        while not presence.stopping.is_set():
            try:
                step()
            except Exception as error:
                logger.warning("Could not %s: %s", step.__name__, error)
            release_connection()
            presence.stopping.wait(seconds)

    threading.Thread(target=loop, name=step.__name__, daemon=True).start()
