"""A team's choice of the submissions that count for the private board."""

from django.contrib.auth.models import AbstractUser
from django.db import transaction
from django.utils import timezone

from challenges.access import is_member
from challenges.models import Challenge, Submission
from challenges.refusals import Conflict, NotAllowed
from challenges.standings import update_standings


@transaction.atomic
def set_picked(user: AbstractUser, submission: Submission, picked: bool) -> None:
    challenge = Challenge.lock(submission.sender.challenge_id)
    team = challenge.teams.get(submissions=submission)
    if not is_member(user, team):
        raise NotAllowed("Only a team can choose its final picks.")
    if team.is_late(timezone.now()):
        raise Conflict("Your final picks were locked at the deadline.")
    if picked:
        scores = submission.scores.filter(revision=challenge.revision, public__isnull=False)
        if submission.late or not scores.exists():
            raise Conflict("Only a submission that was on time and has a score can be picked.")
        if submission.disqualified:
            raise Conflict("This submission is disqualified, so it cannot be picked.")
        others = team.submissions.filter(picked=True, disqualified=False).exclude(pk=submission.pk)
        if others.count() >= challenge.final_picks:
            raise Conflict(f"You can pick at most {challenge.final_picks}. Unpick one first.")
    submission.picked = picked
    submission.save(update_fields=["picked"])
    update_standings(challenge, team, unseen=challenge.is_frozen)
