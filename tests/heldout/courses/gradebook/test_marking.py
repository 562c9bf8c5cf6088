from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from threading import Barrier

from django.db import connection
from django.utils import timezone

from challenges.refusals import Conflict
from heldout.courses.gradebook import marks
from heldout.courses.models import Extension, Mark, RegradeRequest
from tests.courses import HALF, enrol, hand_in, make_assignment, own_mark, staff_cells
from tests.heldout.courses.gradebook.crowd import crowd
from tests.heldout.courses.gradebook.staff import (
    BOOK,
    hidden_fields,
    id_of,
    override,
    post,
    words,
    write,
)
from tests.people import Person
from tests.toy import predictions

ANSWERS, ROOM = f"{BOOK}parts/essay/answers/", f"{BOOK}parts/demo/checkoff/"


def test_save_and_next_goes_through_a_sections_answers(lab, assistant, student, rival):
    other = Person("other")
    lab.course.enrolments.update(section="A")
    enrol(lab.course, other, section="B")
    for person in (student, rival, other):
        write(person, f"By *{person.user}*.")
    response = assistant.browser.get(f"{ANSWERS}?section=A", follow=True)
    for done in range(2):
        assert f"{done} of 2 marked" in response.text
        assert ('data-comment="Say why."' in response.text) == bool(done)
        fields = hidden_fields(response.text) | {"points": "1,5", "comment": "Say why."}
        response = post(assistant, response.redirect_chain[-1][0], **fields)
    assert "Every answer is marked" in response.text
    points = [staff_cells(lab, each)["essay"].points for each in (student, rival, other)]
    assert points == [Decimal("1.5"), Decimal("1.5"), None]


def test_two_markers_start_at_different_answers(lab, assistant, instructor):
    crowd(lab.course, 40)
    Mark.objects.all().delete()
    starts = {each.browser.get(ANSWERS).url for each in (assistant, instructor)}
    for number in range(4):
        other = Person(f"marker{number}")
        lab.course.cohort.memberships.create(user=other.user, role="assistant")
        starts.add(other.browser.get(ANSWERS).url)
    assert len(starts) > 1


def test_points_are_given_before_the_penalty(wait, course, assistant, student):
    lab = make_assignment(course, daily_penalty=25, cutoff_at=timezone.now() + timedelta(days=3))
    wait(days=1, hours=1)
    write(student)
    page = assistant.page(path := f"{ANSWERS}{id_of(student)}/")
    assert "Late: −25%" in page
    post(assistant, path, **hidden_fields(page), points="2")
    assert staff_cells(lab, student)["essay"].points == Decimal("1.5")


def test_a_newer_answer_is_not_marked_unseen(lab, assistant, student):
    write(student, "The first.")
    page = assistant.page(path := f"{ANSWERS}{id_of(student)}/")
    write(student, "The second.")
    page = post(assistant, path, **hidden_fields(page), points="2").text
    assert "newer answer" in page
    assert "The second." in page
    assert staff_cells(lab, student)["essay"].points is None
    post(assistant, path, **hidden_fields(page), points="1")
    assert staff_cells(lab, student)["essay"].points == 1


def test_a_mark_names_an_answer_of_that_student(lab, assistant, student, rival):
    write(student)
    write(rival)
    fields = hidden_fields(assistant.page(f"{ANSWERS}{id_of(rival)}/"))
    assert post(assistant, f"{ANSWERS}{id_of(student)}/", **fields, points="1").status_code == 422
    assert not Mark.objects.exists()


def test_the_second_marker_is_told_and_keeps_their_words(lab, assistant, instructor, student):
    write(student)
    fields = hidden_fields(assistant.page(path := f"{ANSWERS}{id_of(student)}/"))
    post(instructor, path, **fields, points="2")
    refused = post(assistant, path, **fields, points="1", comment="A long thought.")
    assert refused.status_code == 409
    assert "Meanwhile, instructor gave 2." in refused.text
    assert "A long thought." in refused.text
    assert staff_cells(lab, student)["essay"].points == 2
    post(assistant, path, **hidden_fields(refused.text), points="1")
    assert staff_cells(lab, student)["essay"].points == 1


def test_of_marks_that_come_at_once_one_holds(transactional_db, course):
    part = course.assignments.create(slug="lab").parts.create(kind="checkoff", points=4)
    student, together = course.enrolments.first(), Barrier(4)

    def give(points):
        together.wait()
        try:
            marks.record(Mark(part=part, enrolment=student, points=points), seen=0)
        except Conflict:
            return None
        finally:
            connection.close()
        return points

    with ThreadPoolExecutor(4) as pool:
        saved = set(pool.map(give, range(4))) - {None}
    assert saved == {Mark.objects.get().points}


def test_one_tap_checks_off_and_one_undoes_it(lab, assistant, student):
    def tap(page, **fields):
        sent = hidden_fields(page) | fields
        return assistant.browser.post(f"{ROOM}{id_of(student)}/", sent, HTTP_HX_REQUEST="true")

    page = assistant.page(f"{ROOM}?search=stud")
    assert "Rival" not in page
    row = tap(page, points="1").text
    assert ("Undo" in row, staff_cells(lab, student)["demo"].points) == (True, 1)
    stale = tap(page, points="0.5")
    assert (stale.status_code, "data-refusal" in stale.text) == (409, True)
    assert "Give 1" in tap(row, take_back="yes").text
    assert staff_cells(lab, student)["demo"].points is None


def test_zeros_spare_the_marked_other_sections_and_the_extended(lab, assistant, student, rival):
    lab.course.enrolments.update(section="A")
    left, extended, _ = (lab.course.enrolments.create(name=s, section=s) for s in "AAB")
    lab.extensions.create(enrolment=extended, due_at=lab.due_at + timedelta(days=1))
    post(assistant, f"{ROOM}{id_of(student)}/", seen=0, points="1")
    override(assistant, rival, "demo", "1")
    assert "got 0: 1." in post(assistant, f"{ROOM}zeros/?section=A").text
    assert [each.enrolment for each in Mark.objects.filter(points=0)] == [left]


def test_an_override_needs_a_reason_and_is_taken_back_by_a_new_mark(lab, assistant, student):
    hand_in(student, HALF)
    assert override(assistant, student, "code", "3", comment=" ").status_code == 422
    assert override(assistant, student, "code", "", take_back="yes").status_code == 409
    override(assistant, student, "code", "3,25")
    assert staff_cells(lab, student)["code"].points == Decimal("3.25")
    page = words(override(assistant, student, "code", "", "Wrong student.", take_back="yes").text)
    assert staff_cells(lab, student)["code"].points == 2
    assert "assistant took the override back" in page
    assert "assistant overrode it with 3.25" in page


def test_an_assistant_downloads_a_teams_file_of_this_assignment_only(lab, assistant, student):
    make_assignment(lab.course, "second")
    sent = hand_in(student, predictions(24), "race", name="mine.csv")
    address = f"{BOOK}files/{sent['id']}/"
    assert address in assistant.page(f"{BOOK}students/{id_of(student)}/")
    assert assistant.browser.get(address).getvalue() == predictions(24)
    assert assistant.browser.get(address.replace("/lab/", "/second/")).status_code == 404


def test_an_extension_is_read_in_the_viewers_zone_and_moves_the_challenge(
    wait, lab, assistant, student
):
    path = f"{BOOK}students/{id_of(student)}/extension/"
    team = lab.parts.get(slug="race").challenge.teams.filter(members__user=student.user)
    assistant.browser.cookies["heldout_zone"] = "Asia/Tokyo"
    page = post(assistant, path, due_at="2030-01-05T09:00", extra_attempts=2, reason="Ill").text
    assert 'value="2030-01-05T09:00"' in page
    assert team.get().extended_until == datetime(2030, 1, 5, 0, 15, tzinfo=UTC)
    assert "5 of 5 attempts" in student.page("/a/lab/parts/code/")
    for wrong in ("2030-01-01T09:00", "2300-01-05T09:00", "9999-12-31T23:59"):
        assert post(assistant, path, due_at=wrong, extra_attempts=0).status_code == 422
    assert Extension.objects.get().extra_attempts == 2
    post(assistant, path, withdraw="yes")
    assert (Extension.objects.exists(), team.get().extended_until) == (False, None)


def test_an_extension_says_that_a_revealed_challenge_stays_closed(wait, lab, instructor, student):
    instructor.post("/challenges/lab-toy/reveal")
    path = f"{BOOK}students/{id_of(student)}/extension/"
    page = post(instructor, path, due_at="2030-01-05T09:00", extra_attempts=0).text
    assert "“Race” has been revealed, so it cannot be extended." in page
    assert Extension.objects.exists()


def test_a_request_is_answered_and_overridden_together_or_not_at_all(
    lab, assistant, instructor, student
):
    hand_in(student, HALF)
    post(student, "/a/lab/parts/code/regrade-request/", text="Only large numbers fail.")
    page = assistant.page("/a/lab/requests/")
    assert "2 of 4" in words(page)
    assert "if number &lt; 10" in page
    path, fields = f"/a/lab/requests/{RegradeRequest.objects.get().pk}/", hidden_fields(page)
    refused = post(assistant, path, **fields, comment="Fair enough.", points="5")
    assert (refused.status_code, "Fair enough." in refused.text) == (422, True)
    assert RegradeRequest.objects.get().answered_at is None
    page = post(assistant, path, **fields, comment="Fair enough.", points="3").text
    assert "No open requests" in page
    assert "answered by assistant" in words(page)
    second = post(instructor, path, **fields, comment="No.", points="0")
    assert (second.status_code, "was not sent: No." in second.text) == (409, True)
    assert staff_cells(lab, student)["code"].points == 3
    assert own_mark(student, "code") == ("graded", 2)


def test_an_answer_without_points_leaves_the_mark(lab, assistant, student):
    write(student, "A *deep* tree.")
    post(student, "/a/lab/parts/essay/regrade-request/", text="Why?")
    assert "<em>deep</em>" in assistant.page("/a/lab/requests/")
    post(assistant, f"/a/lab/requests/{RegradeRequest.objects.get().pk}/", seen=0, comment="So.")
    assert (RegradeRequest.objects.get().answer, Mark.objects.exists()) == ("So.", False)


def test_the_check_off_list_tells_a_typed_name_from_the_rosters(lab, assistant):
    lab.course.enrolments.create(name="Rival", from_roster=True)
    page = words(assistant.page(f"{BOOK}parts/demo/checkoff/"))
    assert "Rival Join code" in page
    assert "Rival No account" in page
