from datetime import timedelta

from challenges.models import Challenge
from heldout.courses.models import Assignment
from heldout.courses.scheduling import reschedule
from tests.courses import hand_in, own_mark, staff_cells
from tests.heldout.courses.gradebook.staff import BOOK, hidden_fields, id_of, override, post, words
from tests.toy import predictions

RELEASE = f"{BOOK}release/"


def press(instructor, action, page=None):
    return post(
        instructor, RELEASE, **hidden_fields(page or instructor.page(RELEASE)), action=action
    )


def test_a_release_shows_marks_and_reveals_and_can_be_withheld(lab, instructor, student):
    hand_in(student, predictions(24, 16), "race", name="mine.csv")
    override(instructor, student, "demo", "1")
    page = words(instructor.page(RELEASE))
    assert "Demo · Not marked yet 1 student" in page
    assert "Everyone can still hand in" in page
    press(instructor, "release")
    assert (own_mark(student, "race"), own_mark(student, "demo")[1]) == (("graded", 1), 1)
    press(instructor, "withhold")
    assert (own_mark(student, "race"), own_mark(student, "demo")[1]) == (("graded", 1), None)


def test_challenges_can_be_revealed_without_a_release(lab, instructor, student):
    hand_in(student, predictions(24, 16), "race", name="mine.csv")
    press(instructor, "reveal")
    assert staff_cells(lab, student)["race"].points == 1
    assert not lab.is_released


def test_an_extension_is_cut_only_once_it_was_shown(wait, lab, instructor, student):
    wait(days=2)
    before = instructor.page(RELEASE)
    assert "Every cut-off has passed" in before
    lab.extensions.create(enrolment_id=id_of(student), due_at=lab.due_at + timedelta(days=5))
    reschedule(lab.course)
    refused = press(instructor, "release", before).text
    assert "Look again" in refused
    assert "cuts short the time of: Student , who has until" in words(refused)
    assert not Challenge.objects.get().reveal_began_at
    assert not Assignment.objects.get().is_released
    press(instructor, "release", refused)
    assert Challenge.objects.get().is_revealed
    assert Assignment.objects.get().is_released


def test_a_draft_cannot_be_released(lab, instructor):
    Assignment.objects.update(published=False)
    assert "cannot see this assignment yet" in press(instructor, "release").text
    assert not Assignment.objects.get().is_released
