"""How often a team may submit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from django.contrib.auth.models import AbstractUser
from django.db.models import Count, Max, Min, Q, QuerySet
from django.utils import timezone

from challenges.models import Challenge, Departure, Submission, Team
from challenges.refusals import Conflict, OverLimit

UPLOADS_A_MINUTE = 120
_USES_AN_ATTEMPT = Q(forfeited=True) | (
    Q(status__in=[*Submission.WAITING, Submission.Status.SCORED]) & ~Q(kind=Submission.Kind.CHECK)
)


@dataclass(frozen=True)
class Attempts:
    limit: int
    left: int
    extra: int
    """What remains of the team's extra attempts, which come into use once none is left."""
    reset_at: datetime


def attempts(challenge: Challenge, team: Team | None, now: datetime) -> Attempts | None:
    """None where there is no limit. The day is the site's, whatever zone the viewer claims."""
    if challenge.daily_limit is None:
        return None
    zone = timezone.get_default_timezone()
    midnight = datetime.combine(now.astimezone(zone).date(), time.min, zone)
    reset_at = midnight + timedelta(days=1)
    left, extra = challenge.daily_limit, 0
    if team:
        left -= _charged(team, midnight).filter(extra=False, received_at__lt=reset_at).count()
        if team.extra_attempts:
            extra = team.extra_attempts - _used([team]).filter(extra=True).count()
    return Attempts(challenge.daily_limit, max(0, left), max(0, extra), reset_at)


def needs_extra_attempt(team: Team, now: datetime) -> bool:
    """Raises OverLimit if the team has no attempt of either kind."""
    today = attempts(team.challenge, team, now)
    if today is None or today.left:
        return False
    if today.extra:
        return True
    minutes = -((now.timestamp() - today.reset_at.timestamp()) // 60)
    raise OverLimit(
        f"You have reached today's limit of {today.limit:,}. "
        f"You can submit again in {minutes // 60:.0f} h {minutes % 60:.0f} min."
    )


def check_cooldown(team: Team, now: datetime) -> None:
    if not (cooldown := timedelta(seconds=team.challenge.cooldown)):
        return
    latest = _charged(team, now - cooldown).aggregate(at=Max("received_at"))["at"]
    if latest and (wait := math.ceil((latest + cooldown - now).total_seconds())) > 0:
        raise OverLimit(
            f"A team waits {team.challenge.cooldown:,} seconds between two submissions. "
            f"You can submit again in {wait:,} s."
        )


def check_merger(teams: Sequence[Team], now: datetime) -> None:
    """Together they must not have had more attempts than one team could have."""
    challenge = teams[0].challenge
    used = _used(teams).filter(extra=False).aggregate(count=Count("id"), first=Min("received_at"))
    if challenge.daily_limit is None or not used["count"]:
        return
    zone = timezone.get_default_timezone()
    days = (now.astimezone(zone).date() - used["first"].astimezone(zone).date()).days + 1
    if used["count"] > days * challenge.daily_limit:
        raise Conflict(
            f"Together you have used {used['count']:,} attempts, and one team could have used "
            f"{days * challenge.daily_limit:,}. Stop submitting, and join on a later day."
        )


def check_flood(user: AbstractUser, now: datetime) -> None:
    recent = Submission.objects.filter(user_id=user.pk, received_at__gt=now - timedelta(minutes=1))
    if recent.count() >= UPLOADS_A_MINUTE:
        raise OverLimit(f"That is more than {UPLOADS_A_MINUTE} uploads in a minute. Wait a moment.")


def _used(teams: Sequence[Team]) -> QuerySet[Submission]:
    return Submission.objects.filter(_USES_AN_ATTEMPT, team__in=teams)


def _charged(team: Team, since: datetime) -> QuerySet[Submission]:
    """The team's own attempts, and those that its members used in teams that they left."""
    departures = Departure.objects.filter(
        user__in=team.members.values("user"), team__challenge=team.challenge_id, at__gte=since
    )
    whose = Q(team=team)
    for left, at in departures.values_list("team").annotate(Max("at")):
        whose |= Q(team=left, received_at__lte=at)
    return Submission.objects.filter(_USES_AN_ATTEMPT, whose, received_at__gte=since)
