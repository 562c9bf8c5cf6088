from datetime import timedelta

import pytest
from django.utils import timezone

from heldout.courses.scheduling import reschedule
from tests.courses import HALF, RIGHT, hand_in, make_assignment, own_mark, post_work
from tests.toy import predictions, run_jobs


@pytest.fixture
def lab(wait, course):
    """Due now, with an hour of grace, 10% a day, and a cut-off in three days."""
    due = timezone.now()
    late = {"grace_minutes": 60, "daily_penalty": 10, "cutoff_at": due + timedelta(days=3)}
    return make_assignment(course, due_at=due, **late)


def both(person):
    """What a right solution earns of the exercise's 4 points and the challenge's 3."""
    race = hand_in(person, predictions(), "race", name="mine.csv")
    return hand_in(person, RIGHT)["points"], race["points"]


def marks(person):
    return own_mark(person, "code")[1], own_mark(person, "race")[1]


@pytest.mark.parametrize(
    ("minutes", "points"),
    [(59, (4, 3)), (61, (3.6, 2.7)), (24 * 60 + 1, (3.2, 2.4)), (72 * 60 - 1, (2.8, 2.1))],
)
def test_each_day_begun_costs_its_share(lab, student, wait, minutes, points):
    wait(minutes=minutes)
    assert both(student) == marks(student) == points


def test_after_the_cutoff_it_is_practice_until_an_extension_takes_it_in(lab, student, wait):
    wait(days=4)
    assert both(student) == (None, None)
    assert marks(student) == (0, 0)
    enrolment = lab.course.enrolments.get(user=student.user)
    lab.extensions.create(enrolment=enrolment, due_at=lab.due_at + timedelta(days=5))
    reschedule(lab.course)
    assert marks(student) == (4, 3)


def test_the_time_of_arrival_counts_and_not_that_of_grading(lab, student, wait):
    post_work(student, RIGHT)
    wait(days=9)
    run_jobs()
    assert own_mark(student, "code") == ("graded", 4)


def test_a_late_attempt_never_lowers_the_mark(lab, student, wait):
    lab.daily_penalty = 60
    lab.save()
    hand_in(student, HALF)
    wait(hours=2)
    assert hand_in(student, RIGHT)["points"] == 1.6
    assert own_mark(student, "code") == ("graded", 2)


@pytest.mark.parametrize(("days", "theirs"), [(4, (4, 3)), (-4, (None, None))])
def test_a_section_has_its_own_due_date_and_cutoff(lab, student, rival, wait, days, theirs):
    lab.course.enrolments.filter(user=rival.user).update(section="Other")
    lab.section_dates.create(section="Other", due_at=lab.due_at + timedelta(days=days))
    reschedule(lab.course)
    wait(days=max(days, 0))
    assert both(rival) == theirs
    assert both(student) == ((4, 3) if days < 0 else (None, None))


def test_an_extension_never_brings_a_date_forward(lab, student):
    enrolment = lab.course.enrolments.get(user=student.user)
    lab.extensions.create(enrolment=enrolment, due_at=lab.due_at - timedelta(days=5))
    reschedule(lab.course)
    assert both(student) == (4, 3)


def test_without_a_cutoff_the_grace_period_ends_it(wait, course, student):
    make_assignment(course, due_at=timezone.now(), grace_minutes=15)
    wait(minutes=14)
    assert both(student) == (4, 3)
    wait(minutes=2)
    assert both(student) == (None, None)
