"""Changing a challenge, a team or a submission: what follows for the boards, and the log."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models, transaction
from django.utils import timezone

from challenges.authoring.settings import lock_slugs, validate
from challenges.models import Challenge, Submission, Team
from challenges.models.challenge import THE_SITE
from challenges.names import look_alike_key
from challenges.refusals import Conflict
from challenges.standings import touch_boards, update_standings
from challenges.teams.forming import lock_cohort
from challenges.teams.naming import bearers
from challenges.work.scoring import retry_failed

# These would change a result that has been announced.
FIXED_BY_REVEAL = (
    "opens_at",
    "closes_at",
    "frozen_at",
    "reveal_at_close",
    "final_picks",
    "extended_until",
)
# Marks are worked out from the assignment's own values of these.
SET_BY_ASSIGNMENT = (
    "published",
    "opens_at",
    "closes_at",
    "paused",
    "time_left",
    "team_size",
    "extended_until",
)
_TOO_LONG_TO_LOG = ("summary", "description", "starter", "hint")


@transaction.atomic
def edit_challenge(
    challenge: Challenge, changes: Mapping[str, Any], by: str = THE_SITE
) -> Challenge:
    if "slug" in changes:
        lock_slugs()
    if challenge.cohort_id and "board_shows" in changes:
        # A name on one of a cohort's boards would give the pseudonym on another away.
        for other in lock_cohort(challenge.cohort_id):
            _apply(other, other, {"board_shows": changes["board_shows"]}, by)
    challenge = Challenge.lock(challenge.pk)
    if changes.get("published") and not challenge.published and challenge.is_being_built:
        raise Conflict("This draft is still being made anew. Publish it when that is done.")
    if changes.get("closes_at"):  # a date takes the place of a stopped clock
        changes = {"time_left": None, **changes}
    _check_unassigned(challenge, challenge, changes)
    _edit_challenge(challenge, changes, by)
    return challenge


def follow_assignment(
    challenge: Challenge, changes: Mapping[str, Any], extensions: Mapping[int, datetime]
) -> None:
    """`extensions` is by team, and replaces all others. Callers hold the challenge's lock."""
    if challenge.reveal_began_at:
        _edit_challenge(challenge, {"published": changes["published"]}, THE_SITE)
        return
    moved = defaultdict(list)
    for pk, until in challenge.teams.values_list("pk", "extended_until"):
        if until != extensions.get(pk):
            moved[extensions.get(pk)].append(pk)
    for until, teams in moved.items():
        challenge.teams.filter(pk__in=teams).update(extended_until=until)
    _edit_challenge(challenge, changes, THE_SITE)
    if moved:
        _admit_late_submissions(challenge)


def locked_fields(challenge: Challenge) -> list[str]:
    """Of the challenge and of its teams."""
    fixed = FIXED_BY_REVEAL if challenge.reveal_began_at else ()
    return [*fixed, *(SET_BY_ASSIGNMENT if challenge.series else ())]


def _check_unassigned(
    challenge: Challenge, subject: models.Model, changes: Mapping[str, Any]
) -> None:
    for name in SET_BY_ASSIGNMENT if challenge.series else ():
        if name in changes and changes[name] != getattr(subject, name):
            raise Conflict(
                "This challenge takes its times, extensions and team size from its assignment. "
                "Change them there."
            )


def _edit_challenge(challenge: Challenge, changes: Mapping[str, Any], by: str) -> None:
    changed = _apply(challenge, challenge, changes, by)
    if challenge.published and not challenge.was_published:
        challenge.was_published = True
        challenge.save(update_fields=["was_published"])
    if {"final_picks", "frozen_at"} & set(changed):
        update_standings(challenge)


@transaction.atomic
def edit_team(team: Team, changes: Mapping[str, Any], by: str = THE_SITE) -> None:
    """In a cohort, a name and a disqualification hold for all of its challenges."""
    if cohort_id := team.challenge.cohort_id:
        shared = {name: changes[name] for name in ("name", "disqualified") if name in changes}
        twins = Team.objects.filter(challenge__in=lock_cohort(cohort_id), invite=team.invite)
        for twin in twins.exclude(pk=team.pk):
            _edit_one_team(twin, shared, by)
    _edit_one_team(team, changes, by)


def _edit_one_team(team: Team, changes: Mapping[str, Any], by: str) -> None:
    challenge = Challenge.lock(team.challenge_id)
    team = challenge.teams.get(pk=team.pk)
    _check_unassigned(challenge, team, changes)
    if (name := changes.get("name", team.name)) != team.name:
        if bearers([challenge], name).exclude(pk=team.pk).exists():
            raise Conflict("Another team has that name, or one that looks like it.")
        challenge.teams.filter(pk=team.pk).update(name_key=look_alike_key(name), name_locked=True)
    if "disqualified" in _apply(challenge, team, changes, by, f"Team “{team}”"):
        update_standings(challenge, team)


@transaction.atomic
def edit_submission(submission: Submission, changes: Mapping[str, Any], by: str = THE_SITE) -> None:
    challenge = Challenge.lock(submission.sender.challenge_id)
    submission = Submission.objects.get(pk=submission.pk)
    if _apply(challenge, submission, changes, by, f"{submission} of “{submission.sender}”"):
        update_standings(challenge, submission.sender)


def retry(submissions: models.QuerySet[Submission], by: str) -> int:
    """Queue those again that the site has failed at."""
    retried = 0
    for challenge_id in set(submissions.values_list("team__challenge", flat=True)):
        with transaction.atomic():
            challenge = Challenge.lock(challenge_id)
            if count := retry_failed(challenge, submissions.filter(team__challenge=challenge)):
                challenge.note(f"Queued failed submissions again: {count}.", by)
            retried += count
    return retried


def close(challenge: Challenge, by: str = THE_SITE) -> None:
    if not challenge.is_closed:
        edit_challenge(challenge, {"closes_at": timezone.now(), "paused": False}, by)


@transaction.atomic
def set_assistants(challenge: Challenge, users: Collection[AbstractUser], by: str) -> None:
    challenge = Challenge.lock(challenge.pk)
    challenge.assistantships.all().delete()
    for user in users:
        challenge.assistantships.create(user_id=user.pk)
    challenge.note(f"Assistants: {', '.join(map(str, users)) or 'none'}.", by)
    touch_boards(challenge)


def _apply(
    challenge: Challenge,
    subject: models.Model,
    changes: Mapping[str, Any],
    by: str,
    whose: str = "Settings",
) -> list[str]:
    changed = [name for name, value in changes.items() if getattr(subject, name) != value]
    if not changed:
        return []
    if challenge.reveal_began_at and (fixed := [n for n in changed if n in FIXED_BY_REVEAL]):
        raise Conflict(f"After a reveal, {fixed[0]} can no longer change.")
    before = {name: getattr(subject, name) for name in changed}
    for name in changed:
        setattr(subject, name, changes[name])
    # A baseline's submission has no user, which only a form would mind.
    validate(subject, exclude=["user"])
    subject.save(update_fields=changed)
    told = (describe_change(name, before[name], changes[name]) for name in changed)
    challenge.note(f"{whose}: {'; '.join(told)}.", by)
    if {"closes_at", "extended_until"} & set(changed):
        _admit_late_submissions(challenge)
    touch_boards(challenge)
    return changed


def describe_change(name: str, old: object, new: object) -> str:
    label = name.replace("_", " ")
    if name in _TOO_LONG_TO_LOG:
        return f"{label} edited"
    return f"{label} {_shown(old)} → {_shown(new)}"


def _shown(value: object) -> str:
    if isinstance(value, datetime):
        return f"{value.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
    if isinstance(value, timedelta):
        return str(timedelta(seconds=round(value.total_seconds())))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)


def _admit_late_submissions(challenge: Challenge) -> None:
    """A later deadline takes in what it now covers. An earlier one takes nothing away."""
    for team in challenge.teams.filter(submissions__late=True).distinct():
        late = Submission.objects.filter(team=team, late=True)
        covered = late.filter(received_at__lte=team.deadline) if team.deadline else late
        if covered.update(late=False):
            update_standings(challenge, team)
