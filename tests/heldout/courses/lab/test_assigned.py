from datetime import timedelta
from pathlib import Path
from uuid import UUID

from django.utils import timezone

from challenges.authoring.reveal import reveal
from challenges.models import Build
from heldout.courses.authoring.creating import create_assignment
from heldout.courses.authoring.lab import lab_bundle
from tests.courses import hand_in, staff_cells
from tests.toy import run_jobs

SOLUTIONS = Path(__file__).with_name("solutions")


def test_right_solutions_earn_every_point_in_a_courses_copy(course, instructor, student):
    due_at = timezone.now() + timedelta(days=1)
    lab = create_assignment(lab_bundle(), course, instructor.user.pk, due_at=due_at).assignment
    Build.objects.update(seed=UUID(int=0))
    run_jobs()
    parts = list(lab.parts.exclude(kind="written"))
    for part in parts:
        source = min((SOLUTIONS / part.slug).glob("right*.py")).read_bytes()
        assert hand_in(student, source, part.slug, assignment=lab.slug)["status"] == "scored"
    for challenge in course.cohort.challenge_set.all():
        reveal(challenge)

    cells = staff_cells(lab, student)
    assert len(parts) == 8
    assert {part.slug: (cells[part.slug].state, cells[part.slug].points) for part in parts} == {
        part.slug: ("Graded", part.points) for part in parts
    }
