"""A course with one assignment, which has a part of each kind."""

from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.utils import timezone

from challenges.models import Cohort, Membership
from challenges.teams.cohorts import add_student
from challenges.teams.forming import lock_cohort
from heldout.courses.marking.lines import class_lines, parts_of
from heldout.courses.models import Course
from heldout.courses.scheduling import reschedule
from heldout.courses.work.preparing import set_exercise
from tests.toy import make_toy, run_jobs

EXERCISE = b'''
"""Double a number."""

def double(number):
    """Twice as much."""
    return number + number  # PLANTED_REFERENCE

def visible_cases():
    yield {"name": "two", "function": double, "args": (2,)}
    yield {"name": "three", "function": double, "args": (3,)}

def hidden_cases(rng):
    for name in ("planted-first", "planted-second"):
        yield {"name": name, "function": double, "args": (int(rng.integers(100, 10**6)),)}
'''
RIGHT = b"def double(number):\n    return 2 * number\n"
HALF = b"def double(number):\n    return 2 * number if number < 10 else 0\n"
QUARTER = b"def double(number):\n    return number * number\n"


def make_course(instructor, slug="ml"):
    cohort = Cohort.objects.create(kind=Cohort.Kind.COURSE, name=f"The course {slug}", slug=slug)
    cohort.memberships.create(user=instructor.user, role=Membership.Role.INSTRUCTOR)
    return Course.objects.create(cohort=cohort)


@transaction.atomic
def enrol(course, person, **fields):
    add_student(person.user, course.cohort, lock_cohort(course.cohort_id))
    fields = {"name": person.user.username.title(), **fields}
    enrolment = course.enrolments.create(user=person.user, **fields)
    reschedule(course)
    return enrolment


def make_assignment(course, slug="lab", **settings):
    """Due in a day. `code` gives 4 points, `race` 3, `essay` 2 and `demo` 1.

    On `race`, the challenge SLUG-toy, the baseline's 15 right rows earn 1 point, and 24 earn 3.
    """
    defaults = {"published": True, "due_at": timezone.now() + timedelta(days=1)}
    assignment = course.assignments.create(slug=slug, title=f"The {slug}", **defaults | settings)

    def part(slug, kind, points, **more):
        return assignment.parts.create(
            slug=slug, title=slug.title(), kind=kind, points=points, **more
        )

    set_exercise(part("code", "exercise", 4, attempts=3), EXERCISE)
    own = {"cohort": course.cohort, "series": assignment.pk, "board_shows": "pseudonyms"}
    race = part("race", "challenge", 3, challenge=make_toy(f"{slug}-toy", **own), eased=False)
    race.steps.create(baseline="Coin", points=1)
    race.steps.create(score=0.8, points=3)
    part("essay", "written", 2)
    part("demo", "checkoff", 1)
    reschedule(course)
    run_jobs()
    return assignment


def post_work(person, content, part="code", assignment="lab", name="mine.py", to="submissions"):
    path = f"/api/v1/assignments/{assignment}/parts/{part}/{to}"
    return person.api.post(path, {"file": SimpleUploadedFile(name, content)})


def hand_in(person, content, part="code", **how):
    """The result, once a worker has dealt with it."""
    response = post_work(person, content, part, **how)
    assert response.status_code == 202, response.text
    run_jobs()
    return person.get(f"/submissions/{response.json()['id']}").json()


def own_mark(person, part, assignment="lab"):
    parts = person.get(f"/assignments/{assignment}").json()["parts"]
    mark = next(each["mark"] for each in parts if each["slug"] == part)
    return mark["state"], mark["points"]


def staff_cells(assignment, person):
    """By the parts' slugs."""
    assignment.refresh_from_db()
    lines = class_lines(assignment, parts_of(assignment))
    [line] = [each for each in lines if each.enrolment.user_id == person.user.pk]
    return {part.slug: cell for part, cell in line.cells.items()}
