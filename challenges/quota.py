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
        used = team.submissions.filter(_USES_AN_ATTEMPT)
        today = used.filter(extra=False, received_at__gte=midnight, received_at__lt=reset_at)
        left -= today.count()
        if team.extra_attempts:
            extra = team.extra_attempts - used.filter(extra=True).count()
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


def check_flood(user: AbstractUser, now: datetime) -> None:
    recent = Submission.objects.filter(user_id=user.pk, received_at__gt=now - timedelta(minutes=1))
    if recent.count() >= UPLOADS_A_MINUTE:
        raise OverLimit(f"That is more than {UPLOADS_A_MINUTE} uploads in a minute. Wait a moment.")
