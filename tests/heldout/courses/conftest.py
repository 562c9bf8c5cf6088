import pytest

from challenges.models import Membership
from tests.courses import enrol, make_assignment, make_course
from tests.people import Person


@pytest.fixture
def course(instructor, student, rival):
    """At /courses/ml/, with the student and the rival in it."""
    course = make_course(instructor)
    enrol(course, student)
    enrol(course, rival)
    return course


@pytest.fixture
def assistant(course):
    person = Person("assistant")
    course.cohort.memberships.create(user=person.user, role=Membership.Role.ASSISTANT)
    return person


@pytest.fixture
def lab(course):
    return make_assignment(course)
