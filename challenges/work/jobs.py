"""The queue of record. A job is claimed for a lease, and only its last claim can finish it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from celery import current_app
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from challenges.models import Build, Challenge, Job, Submission
from challenges.prepared import Prepared, Slot, prepared

WORK_TASK = "challenges.work"
LEASE_SECONDS = 120
BUILD_LEASE_SECONDS = 600
RETRY_PAUSE = timedelta(seconds=2)
MAX_TRIES = 4


class LeaseLost(Exception):
    pass


def enqueue(challenge: Challenge, kind: Job.Kind, subject_id: int) -> None:
    _add(Job(challenge=challenge, kind=kind, subject_id=subject_id, lease_seconds=LEASE_SECONDS))


def enqueue_run(challenge: Challenge, submission: Submission) -> None:
    job = Job(
        challenge=challenge,
        kind=Job.Kind.RUN,
        subject_id=submission.pk,
        queue=Job.Queue.PIPELINES,
        owner_id=submission.user_id,
        lease_seconds=LEASE_SECONDS + challenge.time_limit,
    )
    _add(job)


def enqueue_build(build: Build) -> None:
    """In place of any earlier job for it, whose worker then loses its lease."""
    Job.objects.filter(kind=Job.Kind.BUILD, subject_id=build.pk).delete()
    _add(
        Job(
            kind=Job.Kind.BUILD,
            subject_id=build.pk,
            queue=Job.Queue.BUILDS,
            lease_seconds=BUILD_LEASE_SECONDS,
        )
    )


def _add(job: Job) -> None:
    job.save()
    # Robust: the job is safe by then, and the sweeper makes up for a lost message.
    transaction.on_commit(lambda: wake_worker(job.queue), robust=True)


def wake_worker(queue: str) -> None:
    current_app.send_task(WORK_TASK, [queue], queue=queue, ignore_result=True)


def claim(queue: str) -> Job | None:
    now = timezone.now()
    available = _available_in_turn if queue == Job.Queue.PIPELINES else _available
    while job := available(queue, now).first():
        lease_end = now + timedelta(seconds=job.lease_seconds)
        with transaction.atomic():  # one wait for the disk, and not two
            if _unchanged(job).update(available_at=lease_end, tries=job.tries + 1):
                if job.kind in (Job.Kind.SCORE, Job.Kind.RUN):
                    _queued(job.subject_id).update(status=Submission.Status.RUNNING)
                job.tries += 1
                return job
    return None


@prepared
def _queued(submission_id: Slot) -> QuerySet[Submission]:
    return Submission.objects.filter(pk=submission_id, status=Submission.Status.QUEUED)


def _in_line(queue: Slot, now: Slot) -> QuerySet[Job]:
    return Job.objects.filter(queue=queue, available_at__lte=now).order_by("available_at", "id")


_available = prepared(_in_line)


@prepared
def _available_in_turn(queue: Slot, now: Slot) -> QuerySet[Job]:
    owners_earlier = Job.objects.filter(owner_id=OuterRef("owner_id"), pk__lt=OuterRef("pk"))
    return _in_line(queue, now).filter(~Exists(owners_earlier))


def places_in_line() -> dict[int, int]:
    """For each submission whose pipeline waits, counted from 1, in the order of `claim`."""
    now = timezone.now()
    jobs = Job.objects.filter(queue=Job.Queue.PIPELINES).order_by("id")
    first_available: dict[int | None, datetime] = {}
    rounds: Counter[int | None] = Counter()
    line = []
    for subject_id, owner, available_at in jobs.values_list(
        "subject_id", "owner_id", "available_at"
    ):
        first_available.setdefault(owner, available_at)
        if available_at <= now:
            line.append((rounds[owner], first_available[owner], subject_id))
            rounds[owner] += 1
    return {subject_id: place for place, (*_, subject_id) in enumerate(sorted(line), start=1)}


@contextmanager
def finishing(job: Job) -> Iterator[Challenge]:
    """The transaction in which to record a job's result, with its challenge locked."""
    assert job.challenge_id is not None
    with transaction.atomic():
        try:
            challenge = Challenge.lock(job.challenge_id)
        except Challenge.DoesNotExist as error:
            raise LeaseLost from error
        finish(job)
        yield challenge


def finish(job: Job) -> None:
    """Within the transaction that records its result."""
    if not _unchanged(job).delete():
        raise LeaseLost
    if job.owner_id is not None:  # their next job joins the back of the line
        Job.objects.filter(owner_id=job.owner_id).update(available_at=timezone.now())


def renew(job: Job) -> None:
    lease_end = timezone.now() + timedelta(seconds=job.lease_seconds)
    if not _unchanged(job).update(available_at=lease_end):
        raise LeaseLost


def retry_soon(job: Job) -> None:
    _unchanged(job).update(available_at=timezone.now() + RETRY_PAUSE)


def release_leases() -> None:
    now = timezone.now()
    Job.objects.filter(available_at__gt=now).update(available_at=now)


def _unchanged(job: Job) -> Prepared[Job]:
    """The job, unless it has been claimed or finished since it was read."""
    return _job(job.pk, job.tries)


@prepared
def _job(job_id: Slot, tries: Slot) -> QuerySet[Job]:
    return Job.objects.filter(pk=job_id, tries=tries)
