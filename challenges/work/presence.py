"""This process as a worker: it shows that it lives, and keeps its jobs' leases from lapsing."""

import logging
import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.utils import timezone

from challenges.models import Job, Worker
from challenges.work import jobs
from challenges.work.pipelines import sandbox
from grader.pipelines import libraries

logger = logging.getLogger(__name__)

_FORGOTTEN_AFTER = timedelta(days=1)


class Presence:
    def __init__(self) -> None:
        self.name = f"{socket.gethostname()}:{os.getpid()}"
        self.stopping = threading.Event()
        self._has_arrived = False
        self._running: dict[Job, float] = {}
        """When each job will have had its time."""

    def arrive(self) -> None:
        if problem := sandbox.problem():
            logger.warning("This worker can score files, but not run pipelines. %s", problem)
        Worker.objects.filter(seen_at__lt=timezone.now() - _FORGOTTEN_AFTER).delete()
        report = {"seen_at": timezone.now(), "problem": problem or "", "libraries": libraries()}
        Worker.objects.update_or_create(name=self.name, defaults=report)
        self._has_arrived = True

    def takes(self, queue: str) -> bool:
        """Without a sandbox, it takes code only to fail it where nobody else can help."""
        if self.stopping.is_set():
            return False
        if queue in Job.SANDBOXED and sandbox.problem():
            return bool(Worker.for_pipelines().problem)
        return True

    @contextmanager
    def running(self, job: Job) -> Iterator[None]:
        self._running[job] = time.monotonic() + job.most_seconds
        try:
            yield
        finally:
            self._running.pop(job, None)

    def beat(self) -> None:
        # A job that hangs is not kept, so another worker gets a try.
        for job, end in self._running.copy().items():
            if time.monotonic() < end:
                jobs.renew(job)
        # At first the row may be another's: a container that starts again has the same name.
        own = Worker.objects.filter(name=self.name)
        if not (self._has_arrived and own.update(seen_at=timezone.now())):
            self.arrive()

    def leave(self, patience: float) -> None:
        """Finish the running jobs, or else hand them back."""
        self.stopping.set()
        logger.info("Stopping. Jobs still running: %d", len(self._running))
        end = time.monotonic() + patience
        while self._running and time.monotonic() < end:
            time.sleep(0.05)
        for job in self._running.copy():
            jobs.hand_back(job)
        Worker.objects.filter(name=self.name).delete()


presence = Presence()
