import re
from datetime import timedelta
from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from challenges.models import Submission
from heldout.courses.gradebook.figures import distribution
from heldout.courses.marking.lines import class_lines, parts_of
from heldout.courses.models import Handin
from tests.courses import HALF, QUARTER, RIGHT, hand_in, make_assignment, staff_cells
from tests.heldout.courses.gradebook.crowd import crowd
from tests.heldout.courses.gradebook.staff import BOOK, override, post, words, write
from tests.toy import predictions, run_jobs


def rows(person, query="", book=BOOK):
    body = person.page(f"{book}?{query}").partition("<tbody>")[2].partition("</tbody>")[0]
    return [words(row) for row in re.findall(r"<tr>.*?</tr>", body, re.DOTALL)]


def test_every_state_has_its_word_and_its_filter(wait, course, assistant, student, rival):
    late = {"daily_penalty": 10, "cutoff_at": timezone.now() + timedelta(days=3)}
    make_assignment(course, **late)
    course.enrolments.create(name="Absent", from_roster=True)
    hand_in(student, predictions(24), "race", name="mine.csv")
    write(student)
    hand_in(rival, b"def double(:")
    override(assistant, rival, "demo", "1")
    post(rival, "/a/lab/parts/code/regrade-request/", text="It runs for me.")
    wait(days=1, hours=1)
    hand_in(student, RIGHT)
    wait(days=3)
    assert rows(assistant) == [
        "Absent No account 0 so far 0 missing 0 missing 0 missing – to mark",
        "Rival Join code 1 so far – could not be graded regrade asked 0 missing 0 missing "
        "1 overridden",
        "Student Join code 6.6 so far 3.6 late −10% 3 provisional – to mark – to mark",
    ]
    shown = {"late": "Student", "ungraded": "Rival", "asked": "Rival", "unclaimed": "Absent"}
    for flag, name in shown.items():
        assert [row.split()[0] for row in rows(assistant, f"show={flag}")] == [name]
    attention = "1 could not be graded 1 asks for a regrade 1 to mark in Essay 2 to check off"
    assert attention in words(assistant.page(BOOK))


@pytest.mark.parametrize("book", [BOOK, "/courses/ml/gradebook/"])
def test_search_and_section_narrow_the_class_on_every_page(lab, assistant, book):
    crowd(lab.course, 210)
    lab.course.enrolments.create(name="Émile <b>Placeholder", section="Section A")
    lab.course.enrolments.create(name="Emile Placeholder", dropped=True)
    [found] = rows(assistant, "search=placeholder+EMILE", book)
    assert found.startswith("Émile <b>Placeholder")
    assert "section=Section+B&amp;page=2" in assistant.page(f"{book}?section=Section+B")
    assert len(rows(assistant, "section=Section+B&page=2", book)) == 5
    assert "Nobody matches" in assistant.page(f"{book}?search=nobody&show=junk&page=x")


def test_failed_cases_are_those_of_the_attempt_that_counts(lab, assistant, student, rival):
    for person, code in ((student, QUARTER), (student, HALF), (student, QUARTER), (rival, RIGHT)):
        hand_in(person, code)
    page = words(assistant.page(BOOK))
    assert "failed planted-first hidden 1 of 2 planted-second hidden 1 of 2 2. Race" in page
    assert "Median 3 · mean 3 of 2 students" in page


def test_a_distribution_makes_room_for_a_bonus():
    spread = distribution([Decimal(each) for each in (0, 6, 6, 12)], Decimal(10))
    assert [(bar.about, bar.students) for bar in spread.bars] == [(0, 1), (6, 2), (12, 1)]
    assert (spread.median, spread.median_x) == (6, 100)
    assert distribution([Decimal(0)], Decimal(0)).mean_x == 0


def test_queries_do_not_grow_with_the_class(lab, instructor):
    make_assignment(lab.course, "second")
    pages = [
        f"{book}{rest}"
        for book in (BOOK, "/courses/ml/gradebook/")
        for rest in ("", "export/", "export/file/", "export/file/?format=canvas")
    ] + [f"{BOOK}release/", f"{BOOK}parts/demo/checkoff/", f"{BOOK}parts/essay/answers/"]

    def queries(path):
        with CaptureQueriesContext(connection) as captured:
            response = instructor.browser.get(path, follow=True)
            assert (response.status_code, bool(response.getvalue())) == (200, True)
        return len(captured)

    crowd(lab.course, 12)
    few = {path: queries(path) for path in pages}
    crowd(lab.course, 108)
    assert {path: queries(path) for path in pages} == few
    assert len(rows(instructor, "show=provisional")) == 100


def test_a_few_students_get_the_same_lines_as_in_the_whole_class(lab):
    crowd(lab.course, 30)
    parts = parts_of(lab)
    few = class_lines(lab, parts)[::3]
    assert class_lines(lab, parts, [line.enrolment for line in few]) == few
    assert len({line.so_far for line in few}) > 3


def test_regrading_shows_its_progress_and_keeps_overrides(lab, instructor, student, rival):
    hand_in(student, RIGHT)
    hand_in(rival, HALF)
    override(instructor, rival, "code", "3")
    Handin.objects.update(share=0)
    page = post(instructor, f"{BOOK}parts/code/regrade/").text
    assert "Grading Code : 2 of 2 submissions left" in words(page)
    run_jobs()
    assert "Grading is done" in instructor.page(f"{BOOK}progress/")
    assert [staff_cells(lab, each)["code"].points for each in (student, rival)] == [4, 3]
    assert post(instructor, f"{BOOK}parts/essay/regrade/").status_code == 422


def test_a_retry_takes_only_what_the_site_failed_at(lab, instructor, student, rival):
    hand_in(rival, HALF)
    sent = [hand_in(student, RIGHT), hand_in(student, predictions(24), "race", name="mine.csv")]
    failed = Submission.objects.filter(pk__in=[each["id"] for each in sent])
    failed.update(status="failed")
    failed.last().scores.all().delete()
    assert "2 failures of the site" in words(instructor.page(BOOK))
    page = words(post(instructor, f"{BOOK}retry/").text)
    assert "tried again: 2." in page
    assert "Code : 1 of 2 submissions left Grading Race : 1 of" in page
    run_jobs()
    cells = staff_cells(lab, student)
    assert (cells["code"].points, cells["race"].points) == (4, 3)


def test_an_accent_does_not_send_a_name_to_the_end(lab, assistant):
    lab.course.enrolments.create(name="Ábel")
    assert [row.split()[0] for row in rows(assistant)] == ["Ábel", "Rival", "Student"]
