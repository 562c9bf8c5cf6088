"""Changing the settings of a challenge or a team, and what follows for the boards."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.utils import timezone

from challenges.models import Challenge, Submission, Team
from challenges.refusals import Conflict, Invalid
from challenges.standings import touch_boards, update_standings

# These would change a result that has been announced.
FIXED_BY_REVEAL = ("opens_at", "closes_at", "reveal_at_close", "final_picks", "extended_until")


@transaction.atomic
def edit_challenge(challenge: Challenge, changes: Mapping[str, Any]) -> Challenge:
    challenge = Challenge.lock(challenge.pk)
    changed = _apply(challenge, challenge, changes)
    if "final_picks" in changed:
        update_standings(challenge)
    return challenge


@transaction.atomic
def edit_team(team: Team, changes: Mapping[str, Any]) -> None:
    challenge = Challenge.lock(team.challenge_id)
    _apply(challenge, challenge.teams.get(pk=team.pk), changes)


def close(challenge: Challenge) -> None:
    if not challenge.is_closed:
        edit_challenge(challenge, {"closes_at": timezone.now()})


def _apply(challenge: Challenge, subject: models.Model, changes: Mapping[str, Any]) -> list[str]:
    changed = [name for name, value in changes.items() if getattr(subject, name) != value]
    if challenge.is_revealed and (fixed := [name for name in changed if name in FIXED_BY_REVEAL]):
        raise Conflict(f"The private board has been revealed, so {fixed[0]} can no longer change.")
    for name in changed:
        setattr(subject, name, changes[name])
    try:
        subject.full_clean()
    except ValidationError as error:
        raise Invalid(_explain(error)) from error
    subject.save(update_fields=changed)
    if {"closes_at", "extended_until"} & set(changed):
        _admit_late_submissions(challenge)
    touch_boards(challenge)
    return changed


def _admit_late_submissions(challenge: Challenge) -> None:
    """A later deadline takes in what it now covers. An earlier one takes nothing away."""
    for team in challenge.teams.filter(submissions__late=True).distinct():
        late = Submission.objects.filter(team=team, late=True)
        covered = late.filter(received_at__lte=team.deadline) if team.deadline else late
        if covered.update(late=False):
            update_standings(challenge, team)


def _explain(error: ValidationError) -> str:
    return " ".join(
        message if name == "__all__" else f"{name}: {message}"
        for name, messages in error.message_dict.items()
        for message in messages
    )
