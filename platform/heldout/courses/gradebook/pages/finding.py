"""What an address names, for those who may mark it."""

from challenges.access import Viewer, signed_in
from challenges.refusals import NotFound
from heldout.courses import access
from heldout.courses.models import Assignment, Course, Enrolment, Part


def marked_course(viewer: Viewer, slug: str) -> Course:
    return access.check_marks(viewer, access.find_course(viewer, slug))


def marked_assignment(viewer: Viewer, slug: str) -> Assignment:
    assignment = access.find_assignment(signed_in(viewer), slug)
    access.check_marks(viewer, assignment.course)
    return assignment


def marked_part(viewer: Viewer, assignment: str, slug: str) -> Part:
    part = access.find_part(signed_in(viewer), assignment, slug)
    access.check_marks(viewer, part.assignment.course)
    return part


def student_in(assignment: Assignment, enrolment_id: int) -> Enrolment:
    students = Enrolment.objects.filter(course=assignment.course_id, dropped=False)
    for student in students.filter(pk=enrolment_id):
        return student
    raise NotFound("This course has no such student, or they have left it.")
