"""Celery's tasks. A message only wakes a worker: what there is to do stands in the database."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass

from celery import shared_task

from challenges.authoring.reveal import reveal_closed_challenges
from challenges.models import Job
from challenges.work import builds, jobs, pipelines, rescoring, scoring

logger = logging.getLogger(__name__)

# After this a worker lets its other messages through, such as a sweep or the order to stop.
STRETCH_SECONDS = 0.5


@dataclass(frozen=True)
class Handler:
    run: Callable[[Job], None]
    give_up: Callable[[Job], None]


HANDLERS: dict[str, Handler] = {
    Job.Kind.SCORE: Handler(scoring.score_submission, scoring.fail_submission),
    Job.Kind.RUN: Handler(pipelines.run_submission, scoring.fail_submission),
    Job.Kind.RESCORE: Handler(rescoring.rescore, rescoring.abandon),
    Job.Kind.BUILD: Handler(builds.run_build, builds.fail_build),
}


@shared_task(name=jobs.WORK_TASK)
def work(queue: str) -> None:
    """One message is enough to empty a queue, whose own messages may have been lost."""
    pause_at = time.monotonic() + STRETCH_SECONDS
    while run_next_job(queue):
        if time.monotonic() > pause_at:
            jobs.wake_worker(queue)
            return


@shared_task(name="challenges.sweep")
def sweep() -> None:
    for queue in Job.objects.values_list("queue", flat=True).distinct():
        jobs.wake_worker(queue)
    reveal_closed_challenges()


@shared_task(name="challenges.check_sandbox")
def check_sandbox() -> None:
    if problem := pipelines.report_on_sandbox().problem:
        logger.warning("Pipelines are off, and prediction files work as usual. %s", problem)


def run_next_job(queue: str) -> bool:
    job = jobs.claim(queue)
    if job is None:
        return False
    handler = HANDLERS[job.kind]
    try:
        if job.tries > jobs.MAX_TRIES:
            handler.give_up(job)
        else:
            handler.run(job)
    except jobs.LeaseLost:
        logger.warning("Dropped the result of job %s: it is another worker's now, or gone", job)
    except Exception:
        logger.exception("Job %s failed on try %d", job, job.tries)
        jobs.retry_soon(job)
    return True
