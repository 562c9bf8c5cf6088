"""Clearing away a team whose last member is deleted. Callers hold the challenge's lock."""

from datetime import datetime

from django.contrib.auth.models import AbstractUser
from django.db.models import QuerySet

from challenges.models import Challenge, Job, Submission, Team
from challenges.standings import clear_standings
from challenges.work.jobs import enqueue


def shared_until(team: Team, user: AbstractUser) -> datetime | None:
    """When the last of the others left it."""
    others = team.departures.exclude(user_id=user.pk)
    return others.order_by("at").values_list("at", flat=True).last()


def delete_team(challenge: Challenge, team: Team) -> None:
    _drop_jobs(challenge, team.submissions.all())
    clear_standings(challenge, team)
    team.delete()


def retire_team(challenge: Challenge, team: Team, keep_until: datetime) -> None:
    """Off the boards. What it sent until then stays, since it counts against those who left."""
    alone = team.submissions.filter(received_at__gt=keep_until)
    _drop_jobs(challenge, alone)
    clear_standings(challenge, team)
    alone.delete()
    Team.objects.filter(pk=team.pk).update(disqualified=True)


def _drop_jobs(challenge: Challenge, submissions: QuerySet[Submission]) -> None:
    """A worker that is at one of them loses its lease, and records nothing."""
    waiting = challenge.jobs.filter(kind__in=[Job.Kind.SCORE, Job.Kind.RUN])
    waiting.filter(subject_id__in=submissions.values("pk")).delete()
    for job in challenge.jobs.filter(kind=Job.Kind.RESCORE):
        job.delete()
        enqueue(challenge, Job.Kind.RESCORE, job.subject_id)
