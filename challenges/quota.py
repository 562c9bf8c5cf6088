"""How often a team may submit."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta

from django.contrib.auth.models import AbstractUser
from django.db.models import Q
from django.utils import timezone

from challenges.models import Challenge, Submission, Team
from challenges.refusals import OverLimit

UPLOADS_A_MINUTE = 120
_USES_AN_ATTEMPT = Q(forfeited=True) | (
    Q(status__in=[*Submission.WAITING, Submission.Status.SCORED]) & ~Q(kind=Submission.Kind.CHECK)
)


@dataclass(frozen=True)
class Attempts:
    limit: int
    left: int
    reset_at: datetime


def attempts(challenge: Challenge, team: Team | None, now: datetime) -> Attempts | None:
    """None where there is no limit. The day is the site's, whatever zone the viewer claims."""
    if challenge.daily_limit is None:
        return None
    zone = timezone.get_default_timezone()
    midnight = datetime.combine(now.astimezone(zone).date(), time.min, zone)
    reset_at = midnight + timedelta(days=1)
    used = 0
    if team:
        today = team.submissions.filter(received_at__gte=midnight, received_at__lt=reset_at)
        used = today.filter(_USES_AN_ATTEMPT).count()
    return Attempts(challenge.daily_limit, max(0, challenge.daily_limit - used), reset_at)


def check_daily_limit(team: Team, now: datetime) -> None:
    today = attempts(team.challenge, team, now)
    if today and not today.left:
        minutes = -((now.timestamp() - today.reset_at.timestamp()) // 60)
        raise OverLimit(
            f"You have reached today's limit of {today.limit:,}. "
            f"You can submit again in {minutes // 60:.0f} h {minutes % 60:.0f} min."
        )


def check_flood(user: AbstractUser, now: datetime) -> None:
    recent = Submission.objects.filter(user_id=user.pk, received_at__gt=now - timedelta(minutes=1))
    if recent.count() >= UPLOADS_A_MINUTE:
        raise OverLimit(f"That is more than {UPLOADS_A_MINUTE} uploads in a minute. Wait a moment.")
