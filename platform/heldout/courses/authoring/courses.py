"""Setting a course up, and clearing it away."""

from django.db import transaction

from challenges.authoring.settings import lock_slugs
from challenges.models import Build, Cohort
from challenges.refusals import NotAllowed, NotFound
from challenges.teams.cohorts import create_cohort
from challenges.teams.forming import lock_cohort
from heldout.courses.models import Assignment, Course


@transaction.atomic
def create_course(instructor_id: int, name: str) -> Course:
    return Course.objects.create(cohort=create_cohort(Cohort.Kind.COURSE, name, instructor_id))


def rename_course(course: Course, name: str) -> None:
    """Its address stays, since students have it."""
    Cohort.objects.filter(pk=course.cohort_id).update(name=name)


@transaction.atomic
def delete_course(course: Course) -> None:
    """Its people keep their accounts."""
    lock_course(course)
    Build.objects.filter(order_json__cohort_id=course.cohort_id).delete()
    course.cohort.challenge_set.all().delete()
    course.cohort.delete()


def lock_course(course: Course) -> None:
    """In the order in which a worker takes these to add a part's challenge."""
    lock_slugs()
    try:
        lock_cohort(course.cohort_id)
    except Cohort.DoesNotExist as error:
        raise NotFound("This course has been deleted.") from error


def lock_assignment(assignment: Assignment) -> Assignment:
    """A fresh copy. Its course's lock puts all changes to it and its parts in one order."""
    if assignment.course is None:
        raise NotAllowed("The practice lab cannot be changed. Copy it into a course.")
    lock_course(assignment.course)
    if fresh := Assignment.objects.filter(pk=assignment.pk).first():
        return fresh
    raise NotFound("This assignment has been deleted.")


def sections_of(course: Course) -> list[str]:
    named = course.enrolments.exclude(section="").values_list("section", flat=True)
    return sorted(set(named))
