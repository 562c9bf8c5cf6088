"""Making many teams in one go: for a cohort's new challenge, or for a crowd of new students."""

from collections.abc import Iterator, Sequence

from django.contrib.auth.models import AbstractUser

from challenges.models import Challenge, Cohort, Member, Membership, Team
from challenges.models.cohort import new_token
from challenges.names import look_alike_key
from challenges.teams.forming import lock_cohort
from challenges.teams.naming import names_like, pseudonyms

Entrant = tuple[Team, list[int]]
"""A team that is not saved yet, and its members' user ids."""


def enter_cohort(challenge: Challenge) -> None:
    assert challenge.cohort_id is not None
    locked = lock_cohort(challenge.cohort_id)
    if others := [c for c in locked if c != challenge and c.series == challenge.series]:
        entrants = list(_twins(min(others, key=lambda other: other.is_closed)))
    else:
        entrants = list(_teams_of_one(challenge.cohort_id))
    taken = set(challenge.teams.values_list("name_key", flat=True))
    for team, _ in entrants:
        team.name = next(n for n in names_like(team.name) if look_alike_key(n) not in taken)
        team.challenge, team.name_key = challenge, look_alike_key(team.name)
        taken.add(team.name_key)
    Team.objects.bulk_create(team for team, _ in entrants)
    Member.objects.bulk_create(
        Member(team=team, user_id=user_id, challenge=challenge)
        for team, user_ids in entrants
        for user_id in user_ids
    )


def add_students(
    users: Sequence[AbstractUser], cohort: Cohort, challenges: list[Challenge]
) -> None:
    """As `add_student` for each, with the same locks, in queries that do not grow with them."""
    Membership.objects.bulk_create(Membership(cohort=cohort, user_id=user.pk) for user in users)
    members = Member.objects.filter(challenge__in=challenges, user__in=[each.pk for each in users])
    entered = set(members.values_list("challenge", "user"))
    keys = {str(user): look_alike_key(str(user)) for user in users} if challenges else {}
    new: list[Member] = []
    for series in {each.series for each in challenges}:
        own = [each for each in challenges if each.series == series]
        teams = Team.objects.filter(challenge__in=own).values_list("name_key", "pseudonym")
        taken = {text for team in teams for text in team}
        for user in users:
            keyed = ((n, keys.get(n) or look_alike_key(n)) for n in names_like(str(user)))
            name, key = next(pair for pair in keyed if pair[1] not in taken)
            pseudonym = next(each for each in pseudonyms() if each not in taken)
            taken |= {key, pseudonym}
            shared = {"name": name, "name_key": key, "pseudonym": pseudonym, "invite": new_token()}
            new += [
                Member(team=Team(challenge=each, **shared), user_id=user.pk, challenge=each)
                for each in own
                if (each.pk, user.pk) not in entered
            ]
    Team.objects.bulk_create(member.team for member in new)
    Member.objects.bulk_create(new)


def _twins(other: Challenge) -> Iterator[Entrant]:
    shared = ("name", "pseudonym", "invite", "disqualified", "name_locked")
    for team in other.teams.filter(is_baseline=False).prefetch_related("members"):
        twin = Team(**{name: getattr(team, name) for name in shared})
        yield twin, [member.user_id for member in team.members.all()]


def _teams_of_one(cohort_id: int) -> Iterator[Entrant]:
    students = Membership.objects.filter(cohort_id=cohort_id, role=Membership.Role.STUDENT)
    taken: set[str] = set()
    for student in students.select_related("user"):
        taken.add(pseudonym := next(each for each in pseudonyms() if each not in taken))
        yield Team(name=str(student), pseudonym=pseudonym), [student.user_id]
