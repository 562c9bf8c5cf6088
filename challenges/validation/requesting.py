"""Asking for a validation. It uses no attempt."""

from django.contrib.auth.models import AbstractUser
from django.db import transaction

from challenges.models import Challenge, Job, Submission, Validation, Worker
from challenges.refusals import Conflict, OverLimit
from challenges.work.jobs import enqueue_validation
from grader.tasks import TASKS

MOST_WAITING = 5


def objection(submission: Submission) -> str:
    """Why it cannot be validated, if so."""
    if submission.kind == Submission.Kind.PREDICTIONS:
        return "Cross-validation fits a model again, so it needs a pipeline and not predictions."
    if not TASKS[submission.sender.challenge.revision.task].supervised:
        return (
            "There is no cross-validation for this task: its training rows have no labels to "
            "check a model against."
        )
    if submission.status not in (Submission.Status.SCORED, Submission.Status.CHECKED):
        return "Only a pipeline that has been scored or checked can be cross-validated."
    return ""


@transaction.atomic
def request_validation(user: AbstractUser, submission: Submission) -> None:
    """Asking again changes nothing, unless the site failed."""
    if reason := objection(submission):
        raise Conflict(reason)
    challenge = Challenge.lock(submission.sender.challenge_id)
    validation, is_new = Validation.objects.get_or_create(
        submission=submission, revision_id=challenge.revision_id
    )
    if not (is_new or validation.failed):
        return
    if problem := Worker.for_pipelines().problem:
        raise Conflict(f"Pipelines are off on this site. {problem}")
    if Job.objects.filter(kind=Job.Kind.VALIDATE, owner_id=user.pk).count() >= MOST_WAITING:
        raise OverLimit(
            f"You have {MOST_WAITING} cross-validations under way. Wait until one has ended."
        )
    validation.failed = False
    validation.save(update_fields=["failed"])
    enqueue_validation(challenge, validation.pk, user.pk)
