import csv
from datetime import timedelta

import pytest
from django.utils import timezone

from challenges.models import Team
from challenges.pages import middleware
from tests.courses import RIGHT, hand_in, staff_cells
from tests.people import Person
from tests.rosters import PEOPLE, load


def is_in(person):
    return person.browser.get("/courses/ml/").status_code == 200


def act(instructor, row, action):
    return instructor.submit_form(f"{PEOPLE}{row.pk}/", action=action).text


def test_a_link_from_the_download_leads_through_sign_up(alpha, instructor, visitor, rival):
    sent = b"".join(instructor.browser.get(f"{PEOPLE}links.csv").streaming_content)
    first, _ = csv.DictReader(sent.decode("utf-8-sig").splitlines())
    link = first["Link"].removeprefix("http://testserver")
    assert first["Email"] == "alpha@example.edu"
    assert "Alpha" not in visitor.submit_form(link).text
    password = dict.fromkeys(("password1", "password2"), "long enough to pass")
    page = visitor.submit_form(f"/accounts/signup/?next={link}", username="new", **password)
    assert "This link is for" in page.text
    assert not is_in(visitor)
    visitor.submit_form(link)
    assert is_in(visitor)
    assert "Another account has used" in rival.submit_form(link).text


def test_who_cannot_use_a_link(course, alpha, instructor, assistant, newcomer):
    link, beta = f"/enrol/{alpha.key}/", course.enrolments.get(login="b2")
    newcomer.submit_form(f"/enrol/{beta.key}/")
    refused = [(assistant, "staff"), (Person("g", nickname="G"), "guest"), (newcomer, "already")]
    for person, cause in refused:
        assert cause in str(person.submit_form(link).context["refusal"])
    act(instructor, alpha, "renew")
    assert Person("late").submit_form(link).status_code == 404
    assert course.enrolments.get(pk=alpha.pk).user is None


def test_unlinking_puts_the_wrong_account_out(alpha, instructor, newcomer):
    newcomer.submit_form(old := f"/enrol/{alpha.key}/")
    act(instructor, alpha, "unlink")
    assert newcomer.submit_form(old).status_code == 404
    assert not is_in(newcomer)
    alpha.refresh_from_db()
    (right := Person("right")).submit_form(f"/enrol/{alpha.key}/")
    assert is_in(right)


def test_what_is_typed_gives_no_row_of_the_roster(course, instructor):
    person = Person("a1", email="alpha@example.edu")
    join = person.browser.get(f"/j/{course.cohort.join_code.lower()}").url
    assert "required" in person.submit_form(join, name="\u200b").text
    person.submit_form(join, name="One, Alpha", student_id="0011")
    load(instructor)
    both = course.enrolments.filter(student_id="0011").values_list("from_roster", "user")
    assert set(both) == {(False, person.user.pk), (True, None)}
    assert "On the roster as <b><bdi>One, Alpha" in instructor.page(PEOPLE)


def test_the_code_is_not_for_guests_nor_once_locked(course, instructor, newcomer, visitor):
    join = course.cohort.join_path()
    assert "Sign up" in visitor.submit_form(join, name="V").text
    assert Person("g", nickname="G").submit_form(join, name="G").status_code == 403
    instructor.submit_form(PEOPLE, locked="yes")
    assert "locked" in newcomer.submit_form(join, name="N").text
    assert course.enrolments.count() == 2


@pytest.mark.parametrize("by", ["link", "instructor"])
def test_a_match_keeps_what_both_rows_had(lab, course, instructor, newcomer, by):
    newcomer.submit_form(course.cohort.join_path(), name="Alpha")
    hand_in(newcomer, RIGHT)
    load(instructor)
    joined, row = course.enrolments.get(name="Alpha"), course.enrolments.get(login="a1")
    demo, essay = lab.parts.get(slug="demo"), lab.parts.get(slug="essay")
    joined.marks.create(part=demo, points=1)
    row.marks.create(part=essay, points=2, is_override=True, comment="On paper")
    joined.extensions.create(assignment=lab, due_at=(later := timezone.now() + timedelta(days=9)))
    row.extensions.create(assignment=lab, extra_attempts=2)
    joined.requests.create(part=demo, text="first")
    joined.requests.create(part=essay, text="second")
    row.requests.create(part=essay, text="third")
    if by == "link":
        newcomer.submit_form(f"/enrol/{row.key}/")
    else:
        instructor.submit_form(PEOPLE, match=joined.pk, row=row.pk)
    assert course.enrolments.get(user=newcomer.user) == row
    cells = staff_cells(lab, newcomer)
    assert [cells[part].points for part in ("code", "essay", "demo")] == [4, 2, 1]
    assert list(row.extensions.values_list("due_at", "extra_attempts")) == [(later, 2)]
    assert [each.text for each in row.requests.all()] == ["first", "third\n\nsecond"]
    assert Team.objects.get(members__user=newcomer.user).extended_until > later


def test_a_dropped_student_stays_out_until_restored(lab, course, alpha, instructor, student):
    hand_in(student, RIGHT)
    own, team = course.enrolments.get(user=student.user), Team.objects.get(name="student")
    act(instructor, own, "drop")
    instructor.submit_form(PEOPLE, locked="no")
    for way in (course.cohort.join_path(), f"/enrol/{alpha.key}/"):
        assert "been dropped" in student.submit_form(way, name="Again").text
    assert not is_in(student)
    act(instructor, own, "restore")
    assert is_in(student)
    assert staff_cells(lab, student)["code"].points == 4
    assert Team.objects.get(members__user=student.user) == team


def test_a_team_link_gives_the_token_only_while_joining_is_open(lab, instructor, newcomer, visitor):
    link, token = f"/invite/{Team.objects.get(name='rival').invite}/", lab.course.cohort.join_token
    assert "Join the team" in newcomer.submit_form(newcomer.browser.get(link).url, name="N").text
    instructor.submit_form(PEOPLE, locked="yes")
    for stranger in (visitor, Person("stranger")):
        answer = stranger.browser.get(link, follow=True)
        assert token not in f"{answer.redirect_chain}{answer.text}"


@pytest.mark.parametrize("path", ["/enrol/{}/", "/courses/join/{}/"])
def test_no_key_reaches_the_log(visitor, monkeypatch, caplog, path):
    monkeypatch.setattr(middleware, "check_length", lambda request: 1 / 0)
    visitor.browser.raise_request_exception = False
    visitor.browser.get(path.format("PLANTED"))
    assert path.format("…") in caplog.text
    assert "PLANTED" not in caplog.text
