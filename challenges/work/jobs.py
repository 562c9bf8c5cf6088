"""The queue of record. A job is claimed for a lease, and only its last claim can finish it."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from celery import current_app
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from challenges.models import Challenge, Job

WORK_TASK = "challenges.work"
LEASE = timedelta(minutes=2)
RETRY_PAUSE = timedelta(seconds=2)
MAX_TRIES = 4


class LeaseLost(Exception):
    pass


def enqueue(challenge: Challenge, kind: Job.Kind, subject_id: int) -> None:
    challenge.jobs.create(kind=kind, subject_id=subject_id)
    # Robust: the job is safe by then, and the sweeper makes up for a lost message.
    transaction.on_commit(wake_worker, robust=True)


def wake_worker() -> None:
    current_app.send_task(WORK_TASK, ignore_result=True)


def claim() -> Job | None:
    now = timezone.now()
    available = Job.objects.filter(available_at__lte=now).order_by("available_at", "id")
    while job := available.first():
        if _unchanged(job).update(available_at=now + LEASE, tries=job.tries + 1):
            job.tries += 1
            return job
    return None


@contextmanager
def finishing(job: Job) -> Iterator[Challenge]:
    """The transaction in which to record a job's result, with its challenge locked."""
    with transaction.atomic():
        try:
            challenge = Challenge.lock(job.challenge_id)
        except Challenge.DoesNotExist as error:
            raise LeaseLost from error
        deleted, _ = _unchanged(job).delete()
        if not deleted:
            raise LeaseLost
        yield challenge


def retry_soon(job: Job) -> None:
    _unchanged(job).update(available_at=timezone.now() + RETRY_PAUSE)


def release_leases() -> None:
    now = timezone.now()
    Job.objects.filter(available_at__gt=now).update(available_at=now)


def _unchanged(job: Job) -> QuerySet[Job]:
    """The job, unless it has been claimed or finished since it was read."""
    return Job.objects.filter(pk=job.pk, tries=job.tries)
