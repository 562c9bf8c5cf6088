from heldout.courses.models.assignment import Assignment, Extension, Handout, SectionDate
from heldout.courses.models.course import Course, Enrolment
from heldout.courses.models.handin import Handin, Picture
from heldout.courses.models.mark import Mark, RegradeRequest
from heldout.courses.models.part import Allowance, Exercise, Part, Step

__all__ = [
    "Allowance",
    "Assignment",
    "Course",
    "Enrolment",
    "Exercise",
    "Extension",
    "Handin",
    "Handout",
    "Mark",
    "Part",
    "Picture",
    "RegradeRequest",
    "SectionDate",
    "Step",
]
