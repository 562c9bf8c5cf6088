from decimal import Decimal

import pytest

from heldout.courses.models import Assignment
from tests.courses import HALF, hand_in
from tests.heldout.courses.gradebook.staff import BOOK, exported, override, words

COURSE = "/courses/ml/gradebook/"
CANVAS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]


def quiz(course, slug="lab", title="Quiz", **points):
    """One check-off of 2 points, which those named have been given."""
    made = course.assignments.create(
        slug=slug, title=title, published=True, due_at="2020-01-01T00:00Z"
    )
    part = made.parts.create(slug="demo", title="Demo", kind="checkoff", points=2)
    for name, given in points.items():
        part.marks.create(enrolment=course.enrolments.get(name=name), points=Decimal(given))
    return made


@pytest.fixture
def roster(course):
    for name, number in (("Rival", "01"), ("Student", "02")):
        known = {"student_id": f"0{number}", "canvas_id": f"7{number}", "login": name.lower()}
        course.enrolments.filter(name=name).update(from_roster=True, section="A", **known)
    return course


def test_plain_has_everyone_and_no_number_for_what_is_unsettled(lab, assistant, student):
    hand_in(student, HALF)
    override(assistant, student, "demo", "0.5", "=1+1")
    lab.course.enrolments.filter(user=student.user).update(name="@Student")
    header, _, row = exported(assistant)
    cells = dict(zip(header, row, strict=True))
    assert (cells["name"], cells["enrolled by"]) == ("'@Student", "join code")
    assert (cells["code points"], cells["code state"]) == ("2.0", "Graded")
    assert (cells["demo points"], cells["demo comment"]) == ("0.5", "'=1+1")
    assert (cells["essay points"], cells["total"], cells["possible"]) == ("", "", "10.0")


def test_canvas_gets_its_columns_and_no_blank_grade(roster, assistant):
    quiz(roster, Student="1.5")
    assert exported(assistant, "format=canvas") == [
        [*CANVAS, "Quiz"],
        ["Points Possible", "", "", "", "", "2.00"],
        ["Student", "702", "002", "student", "A", "1.50"],
    ]
    assert "1 · They have no total yet Rival" in words(
        assistant.page(f"{BOOK}export/?format=canvas")
    )


def test_moodle_gets_no_row_without_the_identifier(roster, assistant):
    quiz(roster, Student="1.5", Rival="0")
    roster.enrolments.filter(name="Student").update(student_id="")
    assert exported(assistant, "format=moodle") == [
        ["ID number", "Name", "Quiz"],
        ["001", "Rival", "0.00"],
    ]
    assert "this file needs Student" in words(assistant.page(f"{BOOK}export/?format=moodle"))
    assert len(exported(assistant, "format=moodle-username")) == 3
    assert assistant.browser.get(f"{BOOK}export/file/?format=moodle-email").status_code == 409


@pytest.mark.parametrize("to", ["canvas", "moodle"])
def test_a_typed_id_sends_no_grade_to_anyone(roster, assistant, to):
    for name, typed in (("Typist", "002"), ("Stranger", "999"), ("Twin", "003")):
        roster.enrolments.create(name=name, student_id=typed)
    roster.enrolments.create(name="Unclaimed", student_id="003", from_roster=True)
    quiz(roster, Student="2", Typist="0", Stranger="0", Twin="1", Unclaimed="0")
    *_, last = table = exported(assistant, f"format={to}")
    assert ("Student" in last, last[-1], len(table)) == (True, "2.00", 3 if to == "canvas" else 2)
    page = words(assistant.page(f"{BOOK}export/?format={to}"))
    assert "under People Stranger · Twin · Typist" in page
    assert "come by the join code Unclaimed" in page


def test_rows_that_share_an_identifier_are_both_left_out(roster, assistant):
    roster.enrolments.create(name="Copy", login="STUDENT", from_roster=True)
    quiz(roster, Student="2", Rival="1", Copy="0")
    assert [row[0] for row in exported(assistant, "format=canvas")[2:]] == ["Rival"]


def test_a_course_has_a_column_for_each_chosen_assignment(roster, assistant):
    quiz(roster, "one", "One", Student="2", Rival="1")
    quiz(roster, "two", "Two", Student="0.25")
    Assignment.objects.filter(pk=quiz(roster, "draft").pk).update(published=False)
    assert exported(assistant, "format=moodle", COURSE)[1:] == [["002", "Student", "2.00", "0.25"]]
    assert len(exported(assistant, "format=moodle&assignments=one", COURSE)) == 3
    assert [row[-2] for row in exported(assistant, "", COURSE)] == ["total", "", "2.25"]
    assert "No published assignment is chosen" in assistant.page(f"{COURSE}export/?assignments=")


def test_titles_that_canvas_would_misread_are_changed(roster, assistant):
    for number, title in enumerate(("The Final Score", "Lab (2)", "Section", "Same", "Same")):
        quiz(roster, f"q{number}", title, Student="1")
    titles = ["The Final score", "Lab [2]", "Section [q2]", "Same [q3]", "Same [q4]"]
    assert exported(assistant, "format=canvas", COURSE)[0] == CANVAS + titles


def test_a_bonus_goes_above_the_maximum_with_a_warning(roster, assistant):
    bonus = quiz(roster, Student="2").parts.create(slug="x", kind="checkoff", points=1, bonus=True)
    bonus.marks.create(enrolment=roster.enrolments.get(name="Student"), points=1)
    assert [row[-1] for row in exported(assistant, "format=canvas")] == ["Quiz", "2.00", "3.00"]
    assert "Moodle cuts that off" in assistant.page(f"{BOOK}export/?format=moodle")


def test_the_export_page_leads_to_the_assignments_that_lack_marks(roster, assistant):
    quiz(roster, Student="1")
    quiz(roster, "done", Student="1", Rival="1")
    page = assistant.page(f"{COURSE}export/?format=canvas")
    assert f"{BOOK}?show=unsettled" in page
    assert "/a/done/gradebook/" not in page
