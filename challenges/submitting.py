"""Taking a submission in: the rules, the store, the queue."""

from datetime import datetime

from django.contrib.auth.models import AbstractUser
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from challenges.files import storing
from challenges.models import Challenge, Submission, Team, Worker
from challenges.quota import check_cooldown, check_flood, needs_extra_attempt
from challenges.refusals import Conflict, Invalid, TooLarge
from challenges.teams.forming import enter
from challenges.work.scoring import queue_up
from grader.pipelines import SIZE_LIMIT, SUFFIXES, is_pipeline
from grader.wording import megabytes


def submit(
    user: AbstractUser, challenge: Challenge, upload: UploadedFile[bytes], *, check: bool = False
) -> Submission:
    """With `check`, a pipeline is only fitted on the training rows, which uses no attempt."""
    # Taken once the whole file is here: a slow upload must not outlast a deadline or a reveal.
    received_at = timezone.now()
    filename = upload.name or ""
    kind = admit(challenge, filename, upload.size or 0, check=check)
    with storing("submissions") as store:
        stored = store(upload)
        with transaction.atomic():
            challenge = Challenge.lock(challenge.pk)
            team = enter(user, challenge)
            extra = kind != Submission.Kind.CHECK and _take_turn(team, received_at)
            check_flood(user, received_at)
            submission = team.submissions.create(
                user_id=user.pk,
                received_at=received_at,
                late=team.is_late(received_at),
                extra=extra,
                # An instructor's trial of a draft must not greet the class from the top place.
                disqualified=not challenge.is_launched,
                filename=filename,
                kind=kind,
                upload=stored,
                predictions=stored if kind == Submission.Kind.PREDICTIONS else "",
            )
            queue_up(challenge, submission)
    return submission


def _take_turn(team: Team, now: datetime) -> bool:
    """Whether it takes one of the team's extra attempts."""
    if team.challenge.paused:
        raise Conflict("The instructor has paused this challenge. Send it again when it goes on.")
    extra = needs_extra_attempt(team, now)
    check_cooldown(team, now)
    return extra


def admit(challenge: Challenge, filename: str, size: int, *, check: bool) -> Submission.Kind:
    """What a file of that name and size is, if the challenge takes it."""
    if is_pipeline(filename):
        if not challenge.takes_pipelines:
            raise Invalid("This challenge takes no pipelines. Send a file of predictions.")
        if problem := Worker.for_pipelines().problem:
            raise Conflict(f"Pipelines are off on this site. {problem}")
        check_size(size, SIZE_LIMIT, "Send the source in a .py file, not a fitted model.")
        return Submission.Kind.CHECK if check else Submission.Kind.PIPELINE
    if check or not challenge.takes_predictions:
        why = "Only a pipeline can be checked" if check else "This challenge takes pipelines only"
        raise Invalid(f"{why}. Send a file that ends in one of {', '.join(SUFFIXES)}.")
    check_size(size, challenge.revision.upload_limit, "Send only the ids and your predictions.")
    return Submission.Kind.PREDICTIONS


def largest_upload(challenge: Challenge) -> int:
    return max(challenge.revision.upload_limit, SIZE_LIMIT if challenge.takes_pipelines else 0)


def check_size(size: int, limit: int, advice: str) -> None:
    if size > limit:
        raise TooLarge(f"This file is larger than the limit of {megabytes(limit)}. {advice}")
