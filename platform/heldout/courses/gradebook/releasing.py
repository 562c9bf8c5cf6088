"""Showing students their grades, which includes revealing the assignment's challenges."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from challenges.authoring.reveal import reveal, running_extensions
from challenges.models import Challenge, Member
from challenges.refusals import Conflict
from challenges.teams.forming import lock_cohort
from heldout.courses.models import Assignment, Course


@dataclass(frozen=True)
class Closing:
    """What revealing one challenge now would cut short."""

    challenge: Challenge
    extended: list[tuple[int, datetime | None]]
    """Users whose team has more time than the class, and until when."""


def closings(assignment: Assignment) -> list[Closing]:
    hidden = Challenge.objects.filter(part__assignment=assignment, revealed_at=None)
    return [Closing(each, _extended(each)) for each in hidden.order_by("pk")]


def fingerprint(shown: Sequence[Closing]) -> str:
    """A form sends it back, to prove that its page named everyone who loses time."""
    facts = [(each.challenge.pk, each.challenge.closes_at, each.extended) for each in shown]
    return hashlib.sha256(repr(facts).encode()).hexdigest()


@transaction.atomic
def reveal_challenges(course: Course, assignment: Assignment, seen: str, by: str) -> None:
    lock_cohort(course.cohort_id)
    if not assignment.is_launched:
        raise Conflict("Students cannot see this assignment yet, so there is nothing to show them.")
    hidden = closings(assignment)
    if hidden and fingerprint(hidden) != seen:
        raise Conflict("Someone’s time has changed since this page was drawn. Look again.")
    for each in hidden:
        reveal(each.challenge, by, cut_extensions=True)


@transaction.atomic
def release(course: Course, assignment: Assignment, seen: str, by: str) -> None:
    reveal_challenges(course, assignment, seen, by)
    course.assignments.filter(pk=assignment.pk, released_at=None).update(released_at=timezone.now())


def withhold(assignment: Assignment) -> None:
    """Its challenges stay revealed."""
    Assignment.objects.filter(pk=assignment.pk).update(released_at=None)


def _extended(challenge: Challenge) -> list[tuple[int, datetime | None]]:
    if challenge.reveal_began_at:
        return []
    members = Member.objects.filter(team__in=running_extensions(challenge)).order_by("user_id")
    return list(members.values_list("user", "team__extended_until"))
