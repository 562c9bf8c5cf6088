"""Bringing a cohort's teams into a challenge that it has just been given, all in one go."""

from collections.abc import Iterator

from challenges.models import Challenge, Member, Membership, Team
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
