"""The queue of record. A job is claimed for a lease, and only its last claim can finish it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import partial

from celery import current_app
from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from challenges.models import Build, Challenge, Job, Submission
from challenges.prepared import Prepared, Slot, prepared
from challenges.work.breaker import Breaker

WORK_TASK = "challenges.work"
MOST_SECONDS = 120
MOST_BUILD_SECONDS = 3_600
RETRY_PAUSE = timedelta(seconds=2)
MAX_TRIES = 4

_broker = Breaker("the broker", Exception)  # its errors have no common class


class LeaseLost(Exception):
    pass


def enqueue(challenge: Challenge, kind: Job.Kind, subject_id: int) -> None:
    add(Job(challenge=challenge, kind=kind, subject_id=subject_id, most_seconds=MOST_SECONDS))


def enqueue_run(challenge: Challenge, submission: Submission) -> None:
    job = Job(
        challenge=challenge,
        kind=Job.Kind.RUN,
        subject_id=submission.pk,
        queue=Job.Queue.PIPELINES,
        owner_id=submission.user_id,
        most_seconds=MOST_SECONDS + challenge.time_limit,
    )
    add(job)
    # Its owner's validations go behind it. A worker that is at one loses its lease, and stops.
    for earlier in Job.objects.filter(kind=Job.Kind.VALIDATE, owner_id=job.owner_id).order_by("id"):
        if Job.objects.filter(pk=earlier.pk).delete()[0]:
            earlier.pk, earlier.available_at, earlier.tries = None, timezone.now(), 0
            add(earlier)


def enqueue_validation(challenge: Challenge, validation_id: int, owner_id: int | None) -> None:
    job = Job(
        challenge=challenge,
        kind=Job.Kind.VALIDATE,
        subject_id=validation_id,
        queue=Job.Queue.PIPELINES,
        owner_id=owner_id,
        most_seconds=MOST_SECONDS + challenge.time_limit,
    )
    add(job)


def enqueue_build(build: Build) -> None:
    """In place of any earlier job for it, whose worker then loses its lease."""
    Job.objects.filter(kind=Job.Kind.BUILD, subject_id=build.pk).delete()
    add(
        Job(
            kind=Job.Kind.BUILD,
            subject_id=build.pk,
            queue=Job.Queue.BUILDS,
            most_seconds=MOST_BUILD_SECONDS,
        )
    )


def add(job: Job) -> None:
    job.save()
    # Robust: the job is safe by then, and the sweeper makes up for a lost message.
    transaction.on_commit(lambda: wake_worker(job.queue), robust=True)


def wake_worker(queue: str) -> None:
    send = partial(current_app.send_task, WORK_TASK, [queue], queue=queue, ignore_result=True)
    _broker.call(send, otherwise=lambda: None)


def claim(queue: str) -> Job | None:
    now = timezone.now()
    available = _available_in_turn if queue in Job.SANDBOXED else _available
    while job := available(queue, now).first():
        # Still available: its worker may have renewed the lease since it was read.
        free = _free(job.pk, job.claims, now)
        job.claims, job.tries = job.claims + 1, job.tries + 1
        with transaction.atomic():  # one wait for the disk, and not two
            if free.update(available_at=_lease_end(), claims=job.claims, tries=job.tries):
                if job.kind in Job.FOR_SUBMISSIONS:
                    _queued(job.subject_id).update(status=Submission.Status.RUNNING)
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
    owners = Job.objects.filter(owner_id=OuterRef("owner_id"), queue=OuterRef("queue"))
    owners_earlier = owners.filter(pk__lt=OuterRef("pk"))
    return _in_line(queue, now).filter(~Exists(owners_earlier))


def places_in_line() -> dict[int, int]:
    """For each submission whose pipeline waits, counted from 1, in the order of `claim`."""
    now = timezone.now()
    jobs = Job.objects.filter(queue=Job.Queue.PIPELINES).order_by("id")
    first_available: dict[int | None, datetime] = {}
    rounds: Counter[int | None] = Counter()
    line = []
    for subject_id, kind, owner, available_at in jobs.values_list(
        "subject_id", "kind", "owner_id", "available_at"
    ):
        first_available.setdefault(owner, available_at)
        if available_at <= now:
            line.append((rounds[owner], first_available[owner], subject_id, kind))
            rounds[owner] += 1
    places = enumerate(sorted(line), start=1)
    return {subject_id: place for place, (*_, subject_id, kind) in places if kind == Job.Kind.RUN}


@contextmanager
def finishing(job: Job) -> Iterator[Challenge]:
    """The transaction in which to record a job's result, with its challenge locked."""
    assert job.challenge_id is not None
    with transaction.atomic():
        challenge = locked(job.challenge_id)
        finish(job)
        yield challenge


def locked(challenge_id: int) -> Challenge:
    """For a job, which goes with its challenge."""
    try:
        return Challenge.lock(challenge_id)
    except Challenge.DoesNotExist as error:
        raise LeaseLost from error


def finish(job: Job) -> None:
    """Within the transaction that records its result."""
    if not _unchanged(job).delete():
        raise LeaseLost
    if job.owner_id is not None:  # their next job joins the back of the line
        theirs = Job.objects.filter(owner_id=job.owner_id, queue=job.queue)
        theirs.update(available_at=timezone.now())


def renew(job: Job) -> bool:
    """False if the job is no longer this worker's."""
    return bool(_unchanged(job).update(available_at=_lease_end()))


def is_held(job: Job) -> bool:
    return _unchanged(job).count() > 0


def retry_soon(job: Job) -> None:
    _unchanged(job).update(available_at=timezone.now() + RETRY_PAUSE, claims=job.claims + 1)


def hand_back(job: Job, pause: timedelta = timedelta()) -> None:
    """For what is not the job's fault, and so counts as no try."""
    _unchanged(job).update(
        available_at=timezone.now() + pause, claims=job.claims + 1, tries=job.tries - 1
    )


def release_leases() -> None:
    now = timezone.now()
    Job.objects.filter(available_at__gt=now).update(available_at=now)


def _unchanged(job: Job) -> Prepared[Job]:
    """The job, unless it has been claimed or finished since it was read."""
    return _job(job.pk, job.claims)


@prepared
def _job(job_id: Slot, claims: Slot) -> QuerySet[Job]:
    return Job.objects.filter(pk=job_id, claims=claims)


@prepared
def _free(job_id: Slot, claims: Slot, now: Slot) -> QuerySet[Job]:
    return Job.objects.filter(pk=job_id, claims=claims, available_at__lte=now)


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)
