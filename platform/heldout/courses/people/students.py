"""What an instructor can do about one student. Each looks at the row again under the lock."""

from dataclasses import asdict

from challenges.models import Challenge
from challenges.models.cohort import new_token
from challenges.refusals import Conflict, NotFound
from heldout.accounts.sso.identities import recently_vouched
from heldout.courses.models import Course, Enrolment
from heldout.courses.people import seating
from heldout.courses.people.admitting import admit_vouched
from heldout.courses.people.identifying import Details, identifiers
from heldout.courses.people.moving import keep_past_dates


def find(course: Course, enrolment_id: int) -> Enrolment:
    if student := course.enrolments.filter(pk=enrolment_id).select_related("user").first():
        return student
    raise NotFound("This course has no such student. They may have been matched with another row.")


def add(course: Course, details: Details) -> Enrolment:
    with seating.changing(course) as challenges:
        seating.check_room(course, 1)
        student = course.enrolments.create(from_roster=True, **asdict(details))
        _settle_on_roster(student, challenges)
    return student


def edit(course: Course, enrolment_id: int, details: Details) -> None:
    with seating.changing(course) as challenges:
        keep_past_dates(course, {find(course, enrolment_id): details.section})
        course.enrolments.filter(pk=enrolment_id).update(**asdict(details))
        if (student := find(course, enrolment_id)).from_roster:
            _settle_on_roster(student, challenges)


def accept(course: Course, enrolment_id: int) -> None:
    """The instructor vouches for what someone typed with the join code."""
    with seating.changing(course) as challenges:
        course.enrolments.filter(pk=enrolment_id).update(from_roster=True)
        _settle_on_roster(find(course, enrolment_id), challenges)


def match(course: Course, enrolment_id: int, row_id: int) -> None:
    with seating.changing(course) as challenges:
        student, row = find(course, enrolment_id), find(course, row_id)
        if student.from_roster or student.dropped or student.user_id is None:
            raise Conflict("Only someone who came with the join code, and is here, can be matched.")
        if row.user_id or row.dropped:
            raise Conflict(f"“{row}” has an account already, or is dropped. Choose another row.")
        seating.link(course, challenges, {student.user_id: row})


def drop(course: Course, enrolment_id: int) -> None:
    with seating.changing(course):
        seating.drop(course, [find(course, enrolment_id)])


def restore(course: Course, enrolment_id: int) -> None:
    with seating.changing(course) as challenges:
        if (student := find(course, enrolment_id)).dropped:
            seating.restore(course, challenges, [student])


def renew_link(course: Course, enrolment_id: int) -> None:
    with seating.changing(course):
        course.enrolments.filter(pk=enrolment_id).update(key=new_token())


def unlink(course: Course, enrolment_id: int) -> None:
    """The account leaves the course with its hand-ins, and the row gets a new link."""
    with seating.changing(course):
        student = find(course, enrolment_id)
        if not student.from_roster or student.user_id is None:
            raise Conflict("Only a roster row with an account can be unlinked.")
        seating.unseat(course, [student.user_id])
        course.enrolments.filter(pk=enrolment_id).update(user=None, key=new_token())


def _settle_on_roster(student: Enrolment, challenges: list[Challenge]) -> None:
    course, own = student.course, set(identifiers(student))
    for other in course.enrolments.filter(from_roster=True).exclude(pk=student.pk):
        for kind, _ in own.intersection(identifiers(other)):
            state = ", who is dropped," if other.dropped else ""
            raise Conflict(f"“{other}”{state} is on the roster with the same {kind}.")
    admit_vouched(course, challenges, recently_vouched())
