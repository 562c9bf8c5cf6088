"""Keeping the cohort's memberships in step with the enrolments, for any number at once."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet

from challenges.models import Challenge, Cohort, Membership
from challenges.refusals import Conflict, NotFound
from challenges.standings import touch_boards
from challenges.teams import cohorts
from challenges.teams.entering import add_students
from challenges.teams.forming import lock_cohort
from heldout.accounts.models import User
from heldout.courses.models import Course, Enrolment
from heldout.courses.people.merging import merge
from heldout.courses.scheduling import reschedule


@contextmanager
def changing(course: Course) -> Iterator[list[Challenge]]:
    """The transaction and the locks that the functions below need. Deadlines follow at its end."""
    with transaction.atomic():
        try:
            challenges = lock_cohort(course.cohort_id)
        except Cohort.DoesNotExist as error:
            raise NotFound("This course has been deleted.") from error
        yield challenges
        reschedule(course)


def check_room(course: Course, more: int) -> None:
    if (total := course.enrolments.filter(dropped=False).count() + more) > cohorts.MOST_PEOPLE:
        raise Conflict(
            f"That would make {total:,} students, and a course holds {cohorts.MOST_PEOPLE:,}. "
            "Its instructor can drop those who have left, or split it."
        )


def staff_of(course: Course) -> QuerySet[Membership]:
    return course.cohort.memberships.exclude(role=Membership.Role.STUDENT)


def link(course: Course, challenges: list[Challenge], rows: Mapping[int, Enrolment]) -> None:
    """By user id, the free roster row that each gets. What they did by join code comes along."""
    if not rows:
        return
    users = _locked_users(rows)
    joined = {each.user_id: each for each in course.enrolments.filter(user__in=rows)}
    for user in users:
        row = rows[user.pk]
        row.user = user
        if earlier := joined.get(user.pk):
            row.section = row.section or earlier.section
    merge({joined[user.pk].pk: rows[user.pk] for user in users if user.pk in joined})
    save_all([rows[user.pk] for user in users], ["user", "section"])
    add_students([user for user in users if user.pk not in joined], course.cohort, challenges)


def drop(course: Course, students: Collection[Enrolment]) -> None:
    """Their teams and their work stay as they are."""
    course.enrolments.filter(pk__in=[each.pk for each in students]).update(dropped=True)
    unseat(course, [each.user_id for each in students if each.user_id])


def unseat(course: Course, user_ids: Collection[int]) -> None:
    course.cohort.memberships.filter(user__in=user_ids, role=Membership.Role.STUDENT).delete()


def restore(course: Course, challenges: list[Challenge], students: Collection[Enrolment]) -> None:
    user_ids = [each.user_id for each in students if each.user_id]
    if both := staff_of(course).filter(user__in=user_ids).first():
        raise Conflict(f"“{both}” is on this course's staff now. Take them off it first.")
    check_room(course, len(students))
    course.enrolments.filter(pk__in=[each.pk for each in students]).update(dropped=False)
    add_students(_locked_users(user_ids), course.cohort, challenges)


def lock_code(course: Course, challenges: list[Challenge], *, locked: bool) -> None:
    Cohort.objects.filter(pk=course.cohort_id).update(locked=locked)
    for challenge in challenges:
        touch_boards(challenge)  # whose cached copies hold the cohort


def save_all(students: Sequence[Enrolment], fields: Sequence[str]) -> None:
    """As an upsert, since `bulk_update` takes seconds to build its query for a large class."""
    Enrolment.objects.bulk_create(
        students, update_conflicts=True, unique_fields=["id"], update_fields=fields
    )


def _locked_users(ids: Collection[int]) -> list[User]:
    """As `lock_entrant`, less any that have been deleted meanwhile."""
    return list(User.objects.select_for_update(no_key=True).filter(pk__in=ids).order_by("pk"))
