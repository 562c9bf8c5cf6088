"""Making, naming, joining and leaving a team. In a cohort, each holds for a whole series."""

from collections.abc import Sequence

from django.contrib.auth import get_user_model
from django.contrib.auth.models import AbstractUser
from django.db import transaction
from django.utils import timezone

from challenges import access
from challenges.models import Challenge, Cohort, Member, Membership, Team
from challenges.models.cohort import new_token
from challenges.names import look_alike_key
from challenges.quota import check_merger
from challenges.refusals import Conflict, NotAllowed, NotFound, NotSignedIn
from challenges.signals import leaving, regrouped
from challenges.standings import clear_standings, touch_boards, update_standings
from challenges.teams.naming import bearers, free_name, free_pseudonym, named

_NO_INVITATION = "This invitation is no longer valid. Ask the team for its current link."


def lock_cohort(cohort_id: int) -> list[Challenge]:
    """Its challenges, locked after it and in one order, so that two callers cannot deadlock."""
    cohort = Cohort.objects.select_for_update(no_key=True).get(pk=cohort_id)
    return list(cohort.challenge_set.select_for_update(no_key=True).order_by("pk"))


def lock_entrant(user: AbstractUser) -> None:
    """Taken after the challenges' locks, so that nobody enters one while they are being deleted."""
    if not get_user_model().objects.select_for_update(no_key=True).filter(pk=user.pk).exists():
        raise NotSignedIn("This account has been deleted.")


def enter(user: AbstractUser, challenge: Challenge) -> Team:
    """Their team, or a new team of one. Callers hold the challenge's lock."""
    if team := access.find_team(user, challenge):
        return team
    lock_entrant(user)
    if not access.may_enter(user, challenge):
        raise NotAllowed(f"Only those who have joined “{challenge.cohort}” can take part.")
    return found(user, str(user), [challenge])[0]


def found(user: AbstractUser, name: str, challenges: Sequence[Challenge]) -> list[Team]:
    shared = named(free_name(challenges, name))
    shared |= {"pseudonym": free_pseudonym(challenges), "invite": new_token()}
    teams = [challenge.teams.create(**shared) for challenge in challenges]
    for team in teams:
        team.members.create(user_id=user.pk, challenge=team.challenge)
    return teams


@transaction.atomic
def rename(user: AbstractUser, challenge: Challenge, name: str) -> None:
    teams = _own_teams(user, challenge)
    _check_open(teams)
    if any(team.name_locked for team in teams):
        raise Conflict("The instructor chose this team's name. Ask them to change it.")
    challenges = [team.challenge for team in teams]
    outsiders = Membership.objects.filter(
        cohort=challenge.cohort, nickname_key=look_alike_key(name)
    ).exclude(user__in=teams[0].members.values("user"))
    if (
        outsiders.exists()
        or bearers(challenges, name).exclude(pk__in=[t.pk for t in teams]).exists()
    ):
        raise Conflict("That name is taken, or looks like one that is. Choose another.")
    for team in teams:
        Team.objects.filter(pk=team.pk).update(**named(name))
        touch_boards(team.challenge)


def invited_team(invite: str) -> Team:
    teams = Team.objects.filter(invite=invite, is_baseline=False).select_related(
        "challenge__cohort"
    )
    if not teams:
        raise NotFound(_NO_INVITATION)
    return min(teams, key=lambda team: team.challenge.is_closed)


@transaction.atomic
def join(user: AbstractUser, invite: str) -> None:
    """Someone who has worked alone brings their submissions along."""
    own = _own_teams(user, invited_team(invite).challenge)
    for old in own:
        challenge = old.challenge
        new = challenge.teams.filter(invite=invite).first()
        if new is None:
            raise NotFound(_NO_INVITATION)
        if new == old:
            return
        _check_open([old, new])
        if old.members.count() > 1:
            raise Conflict(f"Leave “{old}” first.")
        if new.members.count() >= challenge.team_size:
            raise Conflict(f"“{new}” is full. A team has at most {challenge.team_size:,}.")
        check_merger([old, new], timezone.now())
        challenge.note(f"Joined the team “{new}”.", str(user))
        _merge(old, new)
    regrouped.send(Team, challenge=own[0].challenge)


@transaction.atomic
def leave(user: AbstractUser, challenge: Challenge) -> None:
    """The team keeps its submissions, and they start again as a team of one."""
    teams = _own_teams(user, challenge)
    _check_open(teams)
    if teams[0].members.count() == 1:
        raise Conflict("You are this team's only member. You can rename it, or join another.")
    for team in teams:
        leaving.send(Team, user=user, team=team)
    part(user, teams, by=str(user))
    found(user, known_as(user, challenge), [team.challenge for team in teams])
    regrouped.send(Team, challenge=challenge)


def known_as(user: AbstractUser, challenge: Challenge) -> str:
    membership = Membership.objects.filter(cohort=challenge.cohort, user_id=user.pk).first()
    return str(membership or user)


def part(user: AbstractUser, teams: Sequence[Team], by: str) -> None:
    # So that the old link lets nobody back in.
    Team.objects.filter(invite__in={team.invite for team in teams}).update(invite=new_token())
    for team in teams:
        team.members.filter(user_id=user.pk).delete()
        team.departures.create(user_id=user.pk, at=timezone.now())
        bears_their_name = team.name_key == look_alike_key(known_as(user, team.challenge))
        if bears_their_name and (heir := team.members.order_by("pk").first()):
            name = free_name([team.challenge], known_as(heir.user, team.challenge))
            Team.objects.filter(pk=team.pk).update(**named(name))
        team.challenge.note(f"“{user}” left the team “{team}”.", by)
        touch_boards(team.challenge)


def _own_teams(user: AbstractUser, challenge: Challenge) -> list[Team]:
    """One for each challenge that the team enters, all locked. Those that are over stay apart."""
    if challenge.cohort_id is None:
        return [enter(user, Challenge.lock(challenge.pk))]
    challenges = [c for c in lock_cohort(challenge.cohort_id) if c.series == challenge.series]
    if access.role(user, challenge.cohort_id) != Membership.Role.STUDENT:
        raise NotAllowed(f"Teams are for those who have joined “{challenge.cohort}”.")
    teams = [enter(user, each) for each in challenges]
    return [team for team in teams if not team.is_late(timezone.now())] or teams


def _check_open(teams: Sequence[Team]) -> None:
    for team in teams:
        if team.disqualified:
            raise Conflict(f"“{team}” is disqualified, so it cannot change.")
        if team.is_late(timezone.now()):
            raise Conflict(f"Teams were locked at the deadline of “{team.challenge}”.")
        if team.challenge.is_frozen:
            raise Conflict("Teams cannot change while the board is frozen.")


def _merge(old: Team, new: Team) -> None:
    new.merged |= bool(old.submissions.update(team=new, picked=False))
    old.departures.update(team=new)
    Member.objects.filter(team=old).update(team=new)
    new.extra_attempts += old.extra_attempts
    new.save(update_fields=["extra_attempts", "merged"])
    clear_standings(old.challenge, old)
    old.delete()
    update_standings(new.challenge, new)
