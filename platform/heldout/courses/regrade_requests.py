"""A student's request to look at a mark again, and its answer."""

from django.contrib.auth.models import AbstractUser
from django.db import IntegrityError, transaction
from django.utils import timezone

from challenges.refusals import Conflict, Invalid
from grader.sandbox.replies import storable
from heldout.courses.models import Enrolment, Part, RegradeRequest

LONGEST = 5_000


def ask(part: Part, enrolment: Enrolment, text: str) -> None:
    if enrolment.pk is None:
        raise Conflict("Only a course's students can ask for a regrade.")
    try:
        with transaction.atomic():
            part.requests.create(enrolment=enrolment, text=_checked(text, "Say what to look at."))
    except IntegrityError as error:
        raise Conflict("Your earlier request for this part is still open.") from error


def reply(request: RegradeRequest, text: str, by: AbstractUser) -> None:
    """It closes the request, and the student sees it at once."""
    answered = RegradeRequest.objects.filter(pk=request.pk, answered_at=None).update(
        answer=_checked(text, "Write an answer."), answered_at=timezone.now(), answered_by=by.pk
    )
    if not answered:
        raise Conflict("Someone else has answered this request meanwhile.")


def _checked(text: str, if_empty: str) -> str:
    if not text.strip():
        raise Invalid(if_empty)
    if len(text) > LONGEST:
        raise Invalid(f"Write at most {LONGEST:,} characters.")
    return storable(text.strip())
