"""What becomes of a deleted user's teams, submissions and waiting jobs."""

import re
from collections import defaultdict
from pathlib import PurePath

from django.contrib.auth.models import AbstractUser
from django.db.models import Q

from challenges.erasing.log import erase_from_log, erase_username
from challenges.erasing.teams import delete_team, retire_team, shared_until
from challenges.models import (
    Assistantship,
    Build,
    Challenge,
    Departure,
    Member,
    Membership,
    Submission,
    Team,
)
from challenges.signals import erasing
from challenges.standings import touch_boards
from challenges.teams.forming import lock_cohort, lock_entrant
from challenges.teams.naming import free_name, named

UNNAMED = "Unnamed team"


def erase_entrant(user: AbstractUser) -> set[str]:
    """Within the transaction that deletes the user. Gives the names that it has removed."""
    _lock_challenges(user)
    lock_entrant(user)
    challenges = _lock_challenges(user)  # they may have entered another meanwhile
    memberships = Membership.objects.filter(user_id=user.pk)
    nicknames: dict[int | None, str] = dict(memberships.values_list("cohort", "nickname"))
    erased = set()
    namesakes = defaultdict(list)
    for challenge in challenges:
        own = {user.get_username(), str(user), nicknames.get(challenge.cohort_id, "")} - {""}
        names = set(own)
        teams = list(challenge.teams.filter(_ever_joined(user)))
        _hand_on_attempts(user, challenge)
        for team in teams:
            if not team.members.exclude(user_id=user.pk).exists():
                if not (until := shared_until(team, user)):
                    names.add(team.name)
                    delete_team(challenge, team)
                    continue
                retire_team(challenge, team, until)
            else:
                erasing.send(Team, user=user, team=team)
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


def _lock_challenges(user: AbstractUser) -> list[Challenge]:
    memberships = Membership.objects.filter(user_id=user.pk)
    cohort_ids = sorted(memberships.values_list("cohort", flat=True))
    for cohort_id in cohort_ids:
        lock_cohort(cohort_id)
    theirs = Challenge.objects.filter(
        Q(owner_id=user.pk)
        | Q(cohort__in=cohort_ids)
        | Q(pk__in=Team.objects.filter(_ever_joined(user)).values("challenge"))
        | Q(pk__in=Assistantship.objects.filter(user_id=user.pk).values("challenge"))
    )
    return [Challenge.lock(pk) for pk in theirs.order_by("pk").values_list("pk", flat=True)]


def _hand_on_attempts(user: AbstractUser, challenge: Challenge) -> None:
    """Those that they brought along from an earlier team stay used by their present one."""
    teammates = Member.objects.filter(challenge=challenge, team__members__user_id=user.pk)
    if heir := teammates.exclude(user_id=user.pk).order_by("pk").first():
        brought = Departure.objects.filter(user_id=user.pk, team__challenge=challenge)
        brought.update(user=heir.user_id)


def _rename_uploads(user: AbstractUser, team: Team, names: set[str]) -> None:
    for pk, filename in team.submissions.filter(user_id=user.pk).values_list("pk", "filename"):
        if _mentions(filename, names):
            plain = f"submission{PurePath(filename).suffix}"
            Submission.objects.filter(pk=pk).update(filename=plain)


def _mentions(text: str, names: set[str]) -> bool:
    """Not as part of a longer word: Al is in "Al's team" and "al_2.csv", but not in "Alps"."""
    any_name = "|".join(map(re.escape, names))
    return bool(re.search(rf"(?<![^\W\d_])({any_name})(?![^\W\d_])", text, re.IGNORECASE))
