"""The reveal: it closes a challenge for everyone and shows the private board, for good."""

from contextlib import suppress

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from challenges.models import Challenge, Team
from challenges.models.challenge import THE_SITE
from challenges.refusals import Conflict
from challenges.standings import touch_boards


def running_extensions(challenge: Challenge) -> QuerySet[Team]:
    return challenge.teams.filter(extended_until__gt=timezone.now()).order_by("name")


@transaction.atomic
def reveal(challenge: Challenge, by: str = THE_SITE, *, cut_extensions: bool = False) -> Challenge:
    challenge = Challenge.lock(challenge.pk)
    if challenge.is_revealed:
        return challenge
    if not challenge.is_launched:
        raise Conflict("This challenge has not opened yet, so there is nothing to reveal.")
    if not cut_extensions and (teams := running_extensions(challenge)):
        raise Conflict(
            f"A reveal now would cut short the extension of: {', '.join(t.name for t in teams)}. "
            "Confirm with cut_extensions=true, or wait."
        )
    now = timezone.now()
    challenge.revealed_at = now
    challenge.closes_at = min(now, challenge.closes_at or now)
    challenge.save(update_fields=["revealed_at", "closes_at"])
    challenge.note("Revealed the private board.", by)
    touch_boards(challenge)
    return challenge


def reveal_closed_challenges() -> None:
    """Those that reveal themselves, once their last deadline has passed."""
    now = timezone.now()
    closed = Challenge.objects.filter(
        published=True, reveal_at_close=True, revealed_at=None, closes_at__lt=now
    )
    for challenge_id in closed.exclude(teams__extended_until__gt=now).values_list("pk", flat=True):
        # The instructor may be moving a deadline at this moment, so look again under the lock.
        with suppress(Conflict), transaction.atomic():
            challenge = Challenge.lock(challenge_id)
            if challenge.reveal_at_close and challenge.is_closed:
                reveal(challenge)
