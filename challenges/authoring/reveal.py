"""The reveal: it closes a challenge for everyone and shows the private board, for good.

It can go team by team. Until it ends, only the projector shows anything of it.
"""

from contextlib import suppress

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from challenges import boards
from challenges.models import Board, Challenge, Team
from challenges.models.challenge import THE_SITE, State
from challenges.refusals import Conflict
from challenges.standings import touch_boards, update_standings


def running_extensions(challenge: Challenge) -> QuerySet[Team]:
    return challenge.teams.filter(extended_until__gt=timezone.now()).order_by("name")


@transaction.atomic
def reveal(challenge: Challenge, by: str = THE_SITE, *, cut_extensions: bool = False) -> Challenge:
    """Show everything, or all that is left to show."""
    challenge = begin_reveal(challenge, by, cut_extensions=cut_extensions)
    if not challenge.is_revealed:
        challenge.revealed_at = timezone.now()
        challenge.save(update_fields=["revealed_at"])
        challenge.note("Revealed the private board.", by)
        touch_boards(challenge)
    return challenge


@transaction.atomic
def begin_reveal(challenge: Challenge, by: str, *, cut_extensions: bool = False) -> Challenge:
    challenge = Challenge.lock(challenge.pk)
    if challenge.reveal_began_at:
        return challenge
    if not challenge.is_launched:
        raise Conflict("This challenge has not opened yet, so there is nothing to reveal.")
    if not cut_extensions and (teams := running_extensions(challenge)):
        raise Conflict(
            f"A reveal now would cut short the extension of: {', '.join(t.name for t in teams)}. "
            "Confirm with cut_extensions=true, or wait."
        )
    now, was_frozen = timezone.now(), challenge.frozen_at is not None
    challenge.reveal_began_at, challenge.closes_at = now, min(now, challenge.closes_at or now)
    challenge.frozen_at, challenge.paused, challenge.time_left = None, False, None
    challenge.save()
    challenge.note("Began the reveal, which closes the challenge.", by)
    if was_frozen:
        update_standings(challenge)
    touch_boards(challenge)
    return challenge


@transaction.atomic
def reveal_up_to(challenge: Challenge, rank: int) -> None:
    """Show that rank and all below it. A button that is pressed twice does no harm."""
    challenge = Challenge.lock(challenge.pk)
    if challenge.state != State.REVEALING:
        raise Conflict("No reveal is under way.")
    private = challenge.boards.get(kind=Board.Kind.PRIVATE)
    if waiting := boards.still_to_score(private):
        raise Conflict(
            f"Still to be scored, and able to change the ranks: {waiting:,}. Wait a moment."
        )
    challenge.revealed_rank = max(1, min(rank, challenge.revealed_rank or rank))
    challenge.save(update_fields=["revealed_rank"])
    touch_boards(challenge)


def reveal_closed_challenges() -> None:
    """Those that reveal themselves, once their last deadline has passed."""
    now = timezone.now()
    closed = Challenge.objects.filter(
        published=True, reveal_at_close=True, reveal_began_at=None, closes_at__lt=now
    )
    for challenge_id in closed.exclude(teams__extended_until__gt=now).values_list("pk", flat=True):
        # The instructor may be moving a deadline at this moment, so look again under the lock.
        with suppress(Conflict), transaction.atomic():
            challenge = Challenge.lock(challenge_id)
            if challenge.reveal_at_close and challenge.state == State.CLOSED:
                reveal(challenge)
