"""A student's change of section, which must not make their earlier work late."""

from collections.abc import Mapping

from django.utils import timezone

from heldout.courses.marking.deadlines import Calendar
from heldout.courses.models import Course, Enrolment, Extension


def keep_past_dates(course: Course, moves: Mapping[Enrolment, str]) -> None:
    """By student, the section that they are about to get.

    Where its due date has passed and theirs is later, theirs becomes an extension.
    """
    movers = {each: to for each, to in moves.items() if each.user_id and each.section != to}
    if not movers:
        return
    kept, now = [], timezone.now()
    for assignment in course.assignments.filter(published=True).exclude(section_dates=None):
        calendar = Calendar(assignment)
        for student, section in movers.items():
            before = calendar.of(student).due_at
            after = calendar.of(Enrolment(pk=student.pk, section=section)).due_at
            if before and after and after < min(before, now):
                reason = "Their due date before they changed section"
                kept.append(
                    Extension(
                        assignment=assignment, enrolment=student, due_at=before, reason=reason
                    )
                )
    # One that they have already keeps its attempts and its reason.
    Extension.objects.bulk_create(
        kept,
        update_conflicts=True,
        unique_fields=["assignment", "enrolment"],
        update_fields=["due_at"],
    )
