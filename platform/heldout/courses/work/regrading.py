"""Running an exercise's attempts again, in turns with new ones. Overrides are not touched."""

from django.db import transaction
from django.db.models import QuerySet

from challenges.models import Job, Submission
from heldout.courses.models import Handin, Part
from heldout.courses.work import grading
from heldout.courses.work.turns import enqueue, finishing, lock_part


@transaction.atomic
def regrade(part: Part, only: QuerySet[Handin] | None = None) -> None:
    lock_part(part.pk)
    (part.handins.all() if only is None else only).update(exercise=None)
    Job.objects.filter(kind=Job.Kind.REGRADE, subject_id=part.pk).delete()
    enqueue(part, Job.Kind.REGRADE, part.pk)


def outdated(part: Part) -> QuerySet[Handin]:
    """Those that still wait for their own job are left to it."""
    attempts = part.handins.filter(submission__kind=Submission.Kind.EXERCISE, exercise=None)
    return attempts.exclude(submission__status__in=Submission.WAITING).order_by("pk")


def regrade_next(job: Job) -> None:
    part = Part.objects.filter(pk=job.subject_id).select_related("exercise").first()
    handin = part and outdated(part).select_related("submission").first()
    exercise = part and part.exercise
    attempt = grading.run(handin, part, exercise) if part and handin and exercise else None
    with finishing(job, job.subject_id) as still_there:
        if still_there and handin and exercise and attempt:
            grading.record(handin, exercise, attempt)
            enqueue(still_there, Job.Kind.REGRADE, still_there.pk)


def skip_next(job: Job) -> None:
    with finishing(job, job.subject_id) as part:
        if part and (handin := outdated(part).first()):
            grading.record_failure(handin, part)
            enqueue(part, Job.Kind.REGRADE, part.pk)
