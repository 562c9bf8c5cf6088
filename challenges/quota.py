"""How often a team may submit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from django.contrib.auth.models import AbstractUser
from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet
from django.utils import timezone

from challenges.models import Challenge, Departure, Member, Submission, Team
from challenges.prepared import Slot, prepared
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


@dataclass(frozen=True)
class _Past:
    """All attempts so far. Those of teams that merge are held to what one team could have had."""

    count: int
    first: datetime | None

    @classmethod
    def of(cls, teams: Sequence[Team]) -> _Past:
        used = _used(teams).filter(extra=False)
        return cls(**used.aggregate(count=Count("id"), first=Min("received_at")))

    def attempts_to_spare(self, challenge: Challenge, now: datetime) -> int:
        if challenge.daily_limit is None:
            return 0
        zone = timezone.get_default_timezone()
        days = (now.astimezone(zone).date() - (self.first or now).astimezone(zone).date()).days + 1
        return days * challenge.daily_limit - self.count


def attempts(challenge: Challenge, team: Team | None, now: datetime) -> Attempts | None:
    """None where there is no limit. The day is the site's, whatever zone the viewer claims."""
    if challenge.daily_limit is None:
        return None
    zone = timezone.get_default_timezone()
    midnight = datetime.combine(now.astimezone(zone).date(), time.min, zone)
    reset_at = midnight + timedelta(days=1)
    left, extra = challenge.daily_limit, 0
    if team:
        charged = _charged(team.pk, team.challenge_id, midnight).all()
        left -= sum(at < reset_at and not is_extra for _, at, is_extra in charged)
        if team.merged:
            left = min(left, _Past.of([team]).attempts_to_spare(challenge, now))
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
    charged = _charged(team.pk, team.challenge_id, now - cooldown).all()
    ready_at = max((at + cooldown for _, at, _ in charged), default=now)
    if team.merged and (past := _Past.of([team])).first:
        ready_at = max(ready_at, past.first + past.count * cooldown)
    if ready_at > now:
        raise OverLimit(
            f"A team waits {team.challenge.cooldown:,} seconds between two submissions. "
            f"You can submit again in {math.ceil((ready_at - now).total_seconds()):,} s."
        )


def check_merger(teams: Sequence[Team], now: datetime) -> None:
    """Together they must not have had more attempts than one team could have."""
    challenge, past = teams[0].challenge, _Past.of(teams)
    too_many = f"Together you have used {past.count:,} attempts, more than one team could have."
    if past.attempts_to_spare(challenge, now) < 0:
        raise Conflict(f"{too_many} Stop submitting, and join on a later day.")
    if past.first:
        waited = (now - past.first).total_seconds()
        if (wait := math.ceil((past.count - 1) * challenge.cooldown - waited)) > 0:
            raise Conflict(f"{too_many} Stop submitting, and join in {wait:,} s.")


def check_flood(user: AbstractUser, now: datetime) -> None:
    if _uploads(user.pk, now - timedelta(minutes=1)).count() >= UPLOADS_A_MINUTE:
        raise OverLimit(f"That is more than {UPLOADS_A_MINUTE} uploads in a minute. Wait a moment.")


def _used(teams: Sequence[Team]) -> QuerySet[Submission]:
    return Submission.objects.filter(_USES_AN_ATTEMPT, team__in=teams)


@prepared
def _uploads(user_id: Slot, since: Slot) -> QuerySet[Submission]:
    return Submission.objects.filter(user_id=user_id, received_at__gt=since)


@prepared
def _charged(
    team_id: Slot, challenge_id: Slot, since: Slot
) -> QuerySet[Submission, tuple[int, datetime, bool]]:
    """The team's own attempts, and those that its members used in teams that they left."""
    used = Submission.objects.filter(_USES_AN_ATTEMPT, received_at__gte=since)
    left = Departure.objects.filter(
        user__in=Member.objects.filter(team=team_id).values("user"), team__challenge=challenge_id
    )
    before_leaving = Exists(left.filter(team=OuterRef("team"), at__gte=OuterRef("received_at")))
    brought = used.filter(before_leaving, team__in=left.values("team"))
    return used.filter(team=team_id).union(brought).values_list("pk", "received_at", "extra")
