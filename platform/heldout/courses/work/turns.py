"""What the jobs for exercises share."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import transaction

from challenges.models import Job
from challenges.work import jobs
from grader.sandbox import Limits
from heldout.courses.models import Part


def limits_of(part: Part) -> Limits:
    return Limits(seconds=part.time_limit, memory=settings.PIPELINE_MEMORY)


def enqueue(part: Part, kind: Job.Kind, subject_id: int, owner_id: int | None = None) -> None:
    jobs.add(
        Job(
            kind=kind,
            subject_id=subject_id,
            queue=Job.Queue.EXERCISES,
            owner_id=owner_id,
            most_seconds=jobs.MOST_SECONDS + 4 * part.time_limit,
        )
    )


def lock_part(part_id: int) -> Part | None:
    """It orders the results of hand-ins and the switch to a new exercise."""
    return Part.objects.select_for_update(no_key=True).filter(pk=part_id).first()


@contextmanager
def finishing(job: Job, part_id: int) -> Iterator[Part | None]:
    """The transaction in which to record a job's result. Its part may have been deleted."""
    with transaction.atomic():
        part = lock_part(part_id)
        jobs.finish(job)
        yield part
