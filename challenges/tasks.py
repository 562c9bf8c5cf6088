"""Celery's tasks. A message only wakes a worker: what there is to do stands in the database."""

import logging
from collections.abc import Callable
from dataclasses import dataclass

from celery import shared_task

from challenges.debrief.making import DEBRIEFER
from challenges.integrity.flags import INSPECTOR
from challenges.models import Job
from challenges.outages import is_outage, release_connection
from challenges.uncertainty import refreshing
from challenges.validation import work as validation
from challenges.work import builds, jobs, pipelines, rescoring, scoring
from challenges.work.presence import presence

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Handler:
    run: Callable[[Job], None]
    give_up: Callable[[Job], None]


# The apps above this one add their own.
HANDLERS: dict[str, Handler] = {
    Job.Kind.SCORE: Handler(scoring.score_submission, scoring.fail_submission),
    Job.Kind.RUN: Handler(pipelines.run_submission, scoring.fail_submission),
    Job.Kind.VALIDATE: Handler(validation.validate, validation.give_up),
    Job.Kind.RESCORE: Handler(rescoring.rescore, rescoring.abandon),
    Job.Kind.RESAMPLE: Handler(refreshing.refresh, refreshing.give_up),
    Job.Kind.BUILD: Handler(builds.run_build, builds.fail_build),
    Job.Kind.INSPECT: Handler(INSPECTOR.run, INSPECTOR.give_up),
    Job.Kind.DEBRIEF: Handler(DEBRIEFER.run, DEBRIEFER.give_up),
}


@shared_task(name=jobs.WORK_TASK)
def work(queue: str) -> None:
    """Until the queue is empty, so that one message makes up for any that were lost."""
    try:
        while presence.takes(queue) and run_next_job(queue):
            pass
    except Exception as error:
        if not is_outage(error):
            raise
        logger.warning("The queue %s must wait: %s", queue, error)
    finally:
        release_connection()


def run_next_job(queue: str) -> bool:
    job = jobs.claim(queue)
    if job is None:
        return False
    handler = HANDLERS[job.kind]
    try:
        with presence.running(job):
            (handler.give_up if job.tries > jobs.MAX_TRIES else handler.run)(job)
        logger.info("Finished %s", job)
    except jobs.LeaseLost:
        logger.warning("Dropped the result of %s: it is another worker's now, or gone", job)
    except Exception as error:
        if is_outage(error):
            logger.warning("Handing %s back: %s", job, error)
            release_connection()
            jobs.hand_back(job, jobs.RETRY_PAUSE)
        else:
            logger.exception("Try %d of %s failed", job.tries, job)
            jobs.retry_soon(job)
    return True
