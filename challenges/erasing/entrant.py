"""What becomes of a deleted user's teams, submissions and waiting jobs."""

import re
from collections import defaultdict
from pathlib import PurePath

from django.contrib.auth.models import AbstractUser
from django.db.models import Q

from challenges.erasing.log import erase_from_log, erase_username
from challenges.models import (
    Assistantship,
    Board,
    Build,
    Challenge,
    Departure,
    Job,
    Member,
    Membership,
    Standing,
    Submission,
    Team,
)
from challenges.models.challenge import State
from challenges.standings import touch_boards
from challenges.teams.forming import lock_cohort
from challenges.teams.naming import free_name, named
from challenges.work.jobs import enqueue

UNNAMED = "Unnamed team"


def erase_entrant(user: AbstractUser) -> set[str]:
    """Within the transaction that deletes the user. Gives the names that it has removed."""
    memberships = Membership.objects.filter(user_id=user.pk)
    nicknames = dict(memberships.values_list("cohort", "nickname"))
    erased = set()
    namesakes = defaultdict(list)
    for challenge in _lock_challenges(user, sorted(nicknames)):
        own = {user.get_username(), str(user), nicknames.get(challenge.cohort_id, "")} - {""}
        names = set(own)
        for team in challenge.teams.filter(_ever_joined(user)):
            members = list(team.members.order_by("pk").values_list("user", flat=True))
            if members == [user.pk]:
                names.add(team.name)
                _delete_team(challenge, team)
                continue
            if user.pk in members:
                _hand_on_attempts(user, challenge, next(pk for pk in members if pk != user.pk))
            _rename_uploads(user, team, own)
            if _mentions(team.name, own):
                names.add(team.name)
                namesakes[team.invite].append(team)
        erase_from_log(challenge, user, names)
        touch_boards(challenge)  # whose cached copies also hold its owner and assistants
        erased |= names
    for teams in namesakes.values():  # a cohort's team has one name in all of its challenges
        name = free_name([team.challenge for team in teams], UNNAMED)
        Team.objects.filter(pk__in=[team.pk for team in teams]).update(**named(name))
    erase_username(user.get_username())
    unused = Build.objects.filter(owner_id=user.pk, challenge=None)
    unused.exclude(status__in=Build.WAITING).delete()
    return erased


def _ever_joined(user: AbstractUser) -> Q:
    members, departures = (each.objects.filter(user_id=user.pk) for each in (Member, Departure))
    return Q(pk__in=members.values("team")) | Q(pk__in=departures.values("team"))


def _lock_challenges(user: AbstractUser, cohort_ids: list[int]) -> list[Challenge]:
    for cohort_id in cohort_ids:
        lock_cohort(cohort_id)
    theirs = Challenge.objects.filter(
        Q(owner_id=user.pk)
        | Q(cohort__in=cohort_ids)
        | Q(pk__in=Team.objects.filter(_ever_joined(user)).values("challenge"))
        | Q(pk__in=Assistantship.objects.filter(user_id=user.pk).values("challenge"))
    )
    return [Challenge.lock(pk) for pk in theirs.order_by("pk").values_list("pk", flat=True)]


def _delete_team(challenge: Challenge, team: Team) -> None:
    if challenge.state == State.REVEALING:
        _keep_reveal_in_place(challenge, team)
    # A worker that is at one of these jobs loses its lease, and records nothing.
    waiting = challenge.jobs.filter(kind__in=[Job.Kind.SCORE, Job.Kind.RUN])
    waiting.filter(subject_id__in=team.submissions.values("pk")).delete()
    for job in challenge.jobs.filter(kind=Job.Kind.RESCORE):
        job.delete()
        enqueue(challenge, Job.Kind.RESCORE, job.subject_id)
    team.delete()


def _keep_reveal_in_place(challenge: Challenge, team: Team) -> None:
    """It counts teams from the bottom, so the loss of one that was shown would show the next."""
    private = challenge.boards.get(kind=Board.Kind.PRIVATE).standings.filter(ranked=True)
    from_bottom = private.order_by(*Standing.ORDER).reverse().values_list("team", flat=True)
    if team.pk in from_bottom[: challenge.teams_revealed]:
        challenge.teams_revealed -= 1
        challenge.save(update_fields=["teams_revealed"])


def _hand_on_attempts(user: AbstractUser, challenge: Challenge, teammate_id: int) -> None:
    """Those that they brought along from an earlier team stay used."""
    Departure.objects.filter(user_id=user.pk, team__challenge=challenge).update(user=teammate_id)


def _rename_uploads(user: AbstractUser, team: Team, names: set[str]) -> None:
    for pk, filename in team.submissions.filter(user_id=user.pk).values_list("pk", "filename"):
        if _mentions(filename, names):
            plain = f"submission{PurePath(filename).suffix}"
            Submission.objects.filter(pk=pk).update(filename=plain)


def _mentions(text: str, names: set[str]) -> bool:
    """Not as part of a longer word: Al is in "Al's team" and "al_2.csv", but not in "Alps"."""
    any_name = "|".join(map(re.escape, names))
    return bool(re.search(rf"(?<![^\W\d_])({any_name})(?![^\W\d_])", text, re.IGNORECASE))
