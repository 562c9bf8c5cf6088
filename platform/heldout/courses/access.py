"""Who may see and do what in a course. What someone may not know of is "not found"."""

from django.db.models import QuerySet

from challenges import access
from challenges.access import Viewer, signed_in
from challenges.models import Membership, Submission
from challenges.refusals import NotAllowed, NotFound
from heldout.courses.models import Assignment, Course, Enrolment, Handin, Part


def may_lead(viewer: Viewer, course: Course | None) -> bool:
    """To set its work, choose its people and release its grades."""
    return course is not None and access.may_lead(viewer, course.cohort_id)


def may_mark(viewer: Viewer, course: Course | None) -> bool:
    """To see everyone's work and marks, and to change marks and dates for one student."""
    if course is None:
        return False
    assists = access.role(viewer, course.cohort_id) == Membership.Role.ASSISTANT
    return assists or may_lead(viewer, course)


def may_read(viewer: Viewer, assignment: Assignment) -> bool:
    course = assignment.course
    if assignment.is_launched and (course is None or _is_in(viewer, course)):
        return True
    return may_mark(viewer, course)


def may_copy(viewer: Viewer, assignment: Assignment) -> bool:
    """A copy's owner sees its references."""
    is_theirs = assignment.is_practice or may_lead(viewer, assignment.course)
    return access.may_create(viewer) and is_theirs


def _is_in(viewer: Viewer, course: Course) -> bool:
    return viewer.is_superuser or bool(access.role(viewer, course.cohort_id))


def led_courses(viewer: Viewer) -> QuerySet[Course]:
    courses = Course.objects.select_related("cohort")
    return courses.filter(pk__in=[course.pk for course in courses if may_lead(viewer, course)])


def readable_assignments(viewer: Viewer, course: Course | None) -> list[Assignment]:
    """Without a course, those for practice."""
    assignments = Assignment.objects.filter(course=course).select_related("course__cohort")
    return [each for each in assignments.order_by("due_at", "id") if may_read(viewer, each)]


def find_course(viewer: Viewer, slug: str) -> Course:
    signed_in(viewer)
    for course in Course.objects.filter(cohort__slug=slug).select_related("cohort"):
        if _is_in(viewer, course):
            return course
    raise NotFound(f"There is no course “{slug}”, or you are not in it.")


def find_assignment(viewer: Viewer, slug: str) -> Assignment:
    for assignment in Assignment.objects.filter(slug=slug).select_related("course__cohort"):
        if may_read(viewer, assignment):
            return assignment
    raise NotFound(f"There is no assignment “{slug}”, or it is not open to you.")


def find_part(viewer: Viewer, assignment_slug: str, slug: str) -> Part:
    assignment = find_assignment(viewer, assignment_slug)
    for part in assignment.parts.filter(slug=slug).select_related(
        "exercise", "challenge__revision"
    ):
        return part
    slugs = ", ".join(assignment.parts.values_list("slug", flat=True))
    raise NotFound(f"There is no part “{slug}”. The parts are {slugs}.")


def find_handin(viewer: Viewer, submission_id: int) -> Handin:
    """For whoever sent it, and for the course's staff."""
    user = signed_in(viewer)
    related = ("submission", "part__assignment__course__cohort")
    # Through its submission, whose own key refuses an id that is too large for the database.
    sent = Submission.objects.filter(pk=submission_id)
    for handin in Handin.objects.filter(submission__in=sent).select_related(*related):
        assignment = handin.part.assignment
        is_own = handin.user_id == user.pk and may_read(user, assignment)
        if is_own or may_mark(user, assignment.course):
            return handin
    raise NotFound(f"You have no submission {submission_id}.")


def check_marks(viewer: Viewer, course: Course | None) -> Course:
    if course is None or not may_mark(signed_in(viewer), course):
        raise NotAllowed("Only a course's instructors and assistants can do that.")
    return course


def check_leads(viewer: Viewer, course: Course | None) -> Course:
    if course is None or not may_lead(signed_in(viewer), course):
        raise NotAllowed("Only a course's instructors can do that.")
    return course


def enrolment_of(user_id: int | None, assignment: Assignment) -> Enrolment:
    """For practice and for staff, one that is not saved and so is in no gradebook."""
    if assignment.course_id and user_id:
        own = Enrolment.objects.filter(course=assignment.course_id, user=user_id, dropped=False)
        for enrolment in own:
            return enrolment
    return Enrolment(user_id=user_id)
