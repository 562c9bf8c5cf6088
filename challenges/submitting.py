"""Taking a submission in: the rules, the store, the queue."""

from django.contrib.auth.models import AbstractUser
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.template.defaultfilters import filesizeformat
from django.utils import timezone

from challenges.access import find_team
from challenges.files import storing
from challenges.models import Challenge, Job, Submission, Team
from challenges.quota import check_quota
from challenges.refusals import TooLarge
from challenges.work.jobs import enqueue


def submit(user: AbstractUser, challenge: Challenge, upload: UploadedFile) -> Submission:
    # Taken once the whole file is here: a slow upload must not outlast a deadline or a reveal.
    received_at = timezone.now()
    check_size(challenge, upload.size or 0)
    with storing("submissions") as store:
        predictions = store(upload)
        with transaction.atomic():
            challenge = Challenge.lock(challenge.pk)
            team = find_team(user, challenge) or _enter(user, challenge)
            check_quota(user, team, received_at)
            submission = team.submissions.create(
                user_id=user.pk,
                received_at=received_at,
                late=team.is_late(received_at),
                filename=upload.name or "",
                predictions=predictions,
            )
            enqueue(challenge, Job.Kind.SCORE, submission.pk)
    return submission


def check_size(challenge: Challenge, size: int) -> None:
    limit = challenge.revision.upload_limit
    if size > limit:
        raise TooLarge(
            f"This file is larger than this challenge's limit of {filesizeformat(limit)}. "
            "Send only the ids and your predictions."
        )


def _enter(user: AbstractUser, challenge: Challenge) -> Team:
    team = challenge.teams.create(name=user.get_username())
    team.members.create(user_id=user.pk, challenge=challenge)
    return team
