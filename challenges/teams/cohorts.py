"""The people of a cohort: joining it, and what its instructor can do about them."""

from django.contrib.auth.models import AbstractUser
from django.db import transaction
from django.utils.text import slugify

from challenges import access
from challenges.authoring.editing import edit_team
from challenges.authoring.settings import free_slug
from challenges.models import Challenge, Cohort, Membership, Team
from challenges.names import look_alike_key
from challenges.refusals import Conflict, NotFound
from challenges.standings import touch_boards
from challenges.teams.forming import found, lock_cohort, lock_entrant, part
from challenges.teams.naming import bearers

MOST_PEOPLE = 5_000


def create_cohort(kind: Cohort.Kind, name: str, instructor_id: int) -> Cohort:
    """Callers hold a transaction, which keeps its slug free."""
    slug = free_slug(Cohort, slugify(name)[:20].strip("-") or kind.value)
    cohort = Cohort.objects.create(kind=kind, name=name, slug=slug)
    cohort.memberships.create(user_id=instructor_id, role=Membership.Role.INSTRUCTOR)
    return cohort


@transaction.atomic
def join_cohort(user: AbstractUser, cohort: Cohort, nickname: str) -> None:
    """They start as a team of one, in all of its challenges."""
    challenges = lock_cohort(cohort.pk)
    lock_entrant(user)
    cohort.refresh_from_db()
    if access.role(user, cohort.pk):
        return
    if cohort.locked or cohort.memberships.count() >= MOST_PEOPLE:
        raise Conflict("Nobody else can join now. Ask the instructor.")
    _check_free(cohort, challenges, nickname)
    add_student(user, cohort, challenges, nickname)


def add_student(
    user: AbstractUser, cohort: Cohort, challenges: list[Challenge], nickname: str = ""
) -> None:
    """Callers hold the locks of the cohort, its challenges and the user."""
    key = nickname and look_alike_key(nickname)
    student = cohort.memberships.create(user_id=user.pk, nickname=nickname, nickname_key=key)
    # Someone who was removed comes back to their team.
    new = [each for each in challenges if not access.find_team(user, each)]
    for series in {each.series for each in new}:
        found(user, str(student), [each for each in new if each.series == series])


@transaction.atomic
def rename_member(membership: Membership, nickname: str, by: str) -> None:
    """A team that bears their name gets the new one too."""
    challenges = lock_cohort(membership.cohort_id)
    if not Membership.objects.filter(pk=membership.pk).exists():
        raise NotFound("They have been removed meanwhile.")
    key = look_alike_key(nickname)
    if key != membership.nickname_key:
        _check_free(membership.cohort, challenges, nickname)
    for team in _teams(membership):
        if team.name_key == membership.nickname_key:
            edit_team(team, {"name": nickname}, by)
    membership.nickname, membership.nickname_key = nickname, key
    membership.save(update_fields=["nickname", "nickname_key"])


@transaction.atomic
def remove_member(membership: Membership, by: str) -> None:
    """A team of one goes off the boards with them. A larger one carries on."""
    for challenge in lock_cohort(membership.cohort_id):
        touch_boards(challenge)
    teams = _teams(membership)
    if any(team.members.count() > 1 for team in teams):
        part(membership.user, teams, by)
    else:
        for team in teams:
            edit_team(team, {"disqualified": True}, by)
    membership.delete()


def _teams(membership: Membership) -> list[Team]:
    of_cohort = Team.objects.filter(challenge__cohort=membership.cohort_id)
    return list(of_cohort.filter(members__user=membership.user_id))


def _check_free(cohort: Cohort, challenges: list[Challenge], nickname: str) -> None:
    twins = cohort.memberships.filter(nickname_key=look_alike_key(nickname))
    if twins.exists() or bearers(challenges, nickname).exists():
        raise Conflict(
            "That nickname is taken, or looks like one that is. Choose another. "
            "If it is yours, carry on with your personal code."
        )
