"""Clearing away a team whose last member is deleted. Callers hold the challenge's lock."""

from datetime import datetime

from django.contrib.auth.models import AbstractUser
from django.db.models import QuerySet

from challenges.models import Board, Challenge, Job, Standing, Submission, Team
from challenges.models.challenge import State
from challenges.standings import update_standings
from challenges.work.jobs import enqueue


def shared_until(team: Team, user: AbstractUser) -> datetime | None:
    """When the last of the others left it."""
    others = team.departures.exclude(user_id=user.pk)
    return others.order_by("at").values_list("at", flat=True).last()


def delete_team(challenge: Challenge, team: Team) -> None:
    _keep_reveal_in_place(challenge, team)
    _drop_jobs(challenge, team.submissions.all())
    team.delete()


def retire_team(challenge: Challenge, team: Team, keep_until: datetime) -> None:
    """Off the boards. What it sent until then stays, since it counts against those who left."""
    _keep_reveal_in_place(challenge, team)
    alone = team.submissions.filter(received_at__gt=keep_until)
    _drop_jobs(challenge, alone)
    alone.delete()
    Team.objects.filter(pk=team.pk).update(disqualified=True)
    update_standings(challenge, team)


def _drop_jobs(challenge: Challenge, submissions: QuerySet[Submission]) -> None:
    """A worker that is at one of them loses its lease, and records nothing."""
    waiting = challenge.jobs.filter(kind__in=[Job.Kind.SCORE, Job.Kind.RUN])
    waiting.filter(subject_id__in=submissions.values("pk")).delete()
    for job in challenge.jobs.filter(kind=Job.Kind.RESCORE):
        job.delete()
        enqueue(challenge, Job.Kind.RESCORE, job.subject_id)


def _keep_reveal_in_place(challenge: Challenge, team: Team) -> None:
    """It counts teams from the bottom, so the loss of one that was shown would show the next."""
    if challenge.state != State.REVEALING:
        return
    private = challenge.boards.get(kind=Board.Kind.PRIVATE).standings.filter(ranked=True)
    from_bottom = private.order_by(*Standing.ORDER).reverse().values_list("team", flat=True)
    if team.pk in from_bottom[: challenge.teams_revealed]:
        challenge.teams_revealed -= 1
        challenge.save(update_fields=["teams_revealed"])
