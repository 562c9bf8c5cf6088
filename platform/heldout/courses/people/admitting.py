"""The ways into a course. Nothing that someone types gives them a row of the roster."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from django.db.models import Q
from django.db.models.functions import Lower

from challenges import access
from challenges.models import Challenge, Membership
from challenges.refusals import Conflict, NotAllowed, NotFound
from challenges.teams.cohorts import add_student
from challenges.teams.forming import lock_entrant
from heldout.accounts.models import User
from heldout.accounts.sso.identities import comparable
from heldout.courses.models import Course, Enrolment
from heldout.courses.people import seating

_DROPPED = "You have been dropped from this course. Ask its instructor to restore you."


def linked_row(key: str) -> Enrolment:
    rows = Enrolment.objects.filter(key=key, from_roster=True).select_related("course__cohort")
    if row := rows.first():
        return row
    raise NotFound("This link is incomplete, or has been replaced. Ask your instructor for yours.")


def check_claim(user: User, row: Enrolment) -> None:
    if row.dropped:
        raise NotAllowed(_DROPPED)
    if row.user_id:
        raise Conflict(
            "Another account has used this link. Sign in with that one. "
            "If it is not yours, tell your instructor, who can give you a new link."
        )
    check_may_study(user, row.course)
    if own := row.course.enrolments.filter(user=user, from_roster=True).first():
        raise Conflict(f"You are in this course already, as “{own}”. This link is someone else's.")


def claim(user: User, key: str) -> None:
    with seating.changing(linked_row(key).course) as challenges:
        lock_entrant(user)
        row = linked_row(key)
        if row.user_id != user.pk or row.dropped:
            check_claim(user, row)
            seating.link(row.course, challenges, {user.pk: row})


def check_may_study(user: User, course: Course) -> None:
    if user.is_guest:
        raise NotAllowed("A workshop's guest cannot join a course. Sign out, and then sign up.")
    if access.role(user, course.cohort_id) not in (None, Membership.Role.STUDENT):
        raise Conflict("You are on this course's staff, so you cannot be its student too.")
    if course.enrolments.filter(user=user, dropped=True).exists():
        raise NotAllowed(_DROPPED)


def join_with_code(user: User, course: Course, name: str, student_id: str) -> None:
    with seating.changing(course) as challenges:
        lock_entrant(user)
        course.cohort.refresh_from_db()
        if access.role(user, course.cohort_id):
            return
        check_may_study(user, course)
        if course.cohort.locked:
            raise Conflict("The join code is locked. Ask your instructor for a personal link.")
        seating.check_room(course, 1)
        add_student(user, course.cohort, challenges)
        course.enrolments.create(user=user, name=name, student_id=student_id)


def admit_at_sign_on(user: User, names: set[str], **signal: Any) -> None:
    lowered = [*names, *(name.lower() for name in names)]  # PostgreSQL lowers more than ASCII
    rows = Enrolment.objects.alias(by_email=Lower("email"), by_login=Lower("login")).filter(
        Q(by_email__in=lowered) | Q(by_login__in=lowered),
        from_roster=True,
        user=None,
        dropped=False,
    )
    for course in Course.objects.filter(pk__in=rows.values("course")).select_related("cohort"):
        with seating.changing(course) as challenges:
            admit_vouched(course, challenges, {user.pk: names})


def admit_vouched(
    course: Course, challenges: list[Challenge], names: Mapping[int, set[str]]
) -> int:
    """`names` is by user id. Gives the number that got a row."""
    if not names:
        return 0
    everyone = list(course.enrolments.all())
    settled = {each.user_id for each in everyone if each.from_roster or each.dropped}
    settled |= set(seating.staff_of(course).values_list("user", flat=True))
    rows = {
        user_id: row
        for user_id, row in _sole_matches(everyone, names).items()
        if user_id not in settled and not (row.user_id or row.dropped)
    }
    seating.link(course, challenges, rows)
    return len(rows)


def _sole_matches(
    everyone: Iterable[Enrolment], names: Mapping[int, set[str]]
) -> dict[int, Enrolment]:
    """Where an account fits one row alone, and no other account fits that row."""
    rows = defaultdict(set)
    for row in (each for each in everyone if each.from_roster):
        for name in (row.email, row.login):  # many a login is an email address
            rows[comparable(name)].add(row)
    claimants = defaultdict(list)
    for user_id, own in names.items():
        if len(fitting := {row for name in own for row in rows.get(name, ())}) == 1:
            claimants[fitting.pop()].append(user_id)
    return {user_ids[0]: row for row, user_ids in claimants.items() if len(user_ids) == 1}
