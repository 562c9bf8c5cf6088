"""More time or more attempts for one student."""

from datetime import timedelta

from django.db import transaction

from challenges.refusals import Conflict, Invalid
from challenges.teams.forming import lock_cohort
from heldout.courses.marking.deadlines import Calendar
from heldout.courses.models import Assignment, Enrolment, Extension
from heldout.courses.scheduling import reschedule

# More is a slip in the year.
_LONGEST = timedelta(days=2 * 366)


@transaction.atomic
def grant(extension: Extension) -> None:
    """It takes the place of their earlier one."""
    assignment, student = extension.assignment, extension.enrolment
    if not extension.due_at and not extension.extra_attempts:
        raise Invalid("Give a new due date or extra attempts.")
    lock_cohort(student.course.cohort_id)
    assignment.extensions.filter(enrolment=student).delete()
    if extension.due_at:
        usual = Calendar(assignment).of(student).due_at
        if usual is None:
            raise Conflict("This assignment has no due date yet, so there is none to move.")
        if not usual < extension.due_at <= usual + _LONGEST:
            raise Invalid("Choose a date after their usual due date, and within two years of it.")
    extension.save()
    reschedule(student.course, assignment)


@transaction.atomic
def withdraw(assignment: Assignment, student: Enrolment) -> None:
    lock_cohort(student.course.cohort_id)
    assignment.extensions.filter(enrolment=student).delete()
    reschedule(student.course, assignment)
