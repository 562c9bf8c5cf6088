import pytest

from tests.people import Person
from tests.rosters import load


@pytest.fixture
def alpha(course, instructor):
    """The first of the roster's two rows, neither of which has an account."""
    load(instructor)
    course.cohort.refresh_from_db()
    return course.enrolments.get(student_id="0011")


@pytest.fixture
def newcomer(db):
    return Person("newcomer")
