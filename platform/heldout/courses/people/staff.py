"""A course's instructors and assistants."""

from challenges.models import Membership
from challenges.refusals import Conflict, Invalid, NotFound
from challenges.teams.forming import lock_entrant
from heldout.accounts.models import User
from heldout.courses.models import Course
from heldout.courses.people.seating import changing, staff_of

ROLES = (Membership.Role.ASSISTANT, Membership.Role.INSTRUCTOR)


def appoint(course: Course, username: str, role: str) -> User:
    """Or give someone who is on the staff another role."""
    user = User.objects.filter(username__iexact=username, is_active=True).first()
    if user is None or user.is_guest:
        raise NotFound(f"There is no account “{username}”. They must sign up first.")
    if role == Membership.Role.INSTRUCTOR and not user.is_staff:
        raise Invalid(
            f"“{user}” is no instructor on this site. Make them an assistant, "
            "or ask the admin to give them staff status."
        )
    with changing(course):
        lock_entrant(user)
        if course.enrolments.filter(user=user, dropped=False).exists():
            raise Conflict(f"“{user}” is a student of this course. Drop them first.")
        if role != Membership.Role.INSTRUCTOR:
            _check_not_last(course, user.pk)
        course.cohort.memberships.update_or_create(user=user, defaults={"role": role})
    return user


def dismiss(course: Course, user_id: int) -> None:
    with changing(course):
        _check_not_last(course, user_id)
        staff_of(course).filter(user=user_id).delete()


def _check_not_last(course: Course, user_id: int) -> None:
    instructors = staff_of(course).filter(role=Membership.Role.INSTRUCTOR)
    others = instructors.filter(user__is_active=True, user__is_staff=True).exclude(user=user_id)
    if instructors.filter(user=user_id).exists() and not others.exists():
        raise Conflict("The course would be left without an instructor. Add another first.")
