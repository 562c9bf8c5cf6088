from datetime import timedelta

import pytest
from allauth.socialaccount.models import SocialAccount
from django.db import connection
from django.test.utils import CaptureQueriesContext

from challenges.models import Team
from challenges.teams import cohorts
from heldout.accounts.models import User
from heldout.accounts.sso.environment import SingleSignOn
from tests.courses import RIGHT, hand_in, make_assignment, staff_cells
from tests.rosters import PEOPLE, ROSTER, confirm, load, preview


def rows(course, *fields):
    on_roster = course.enrolments.filter(from_roster=True).order_by("pk")
    return list(on_roster.values_list(*fields, flat=len(fields) == 1))


def test_a_preview_changes_nothing_and_only_the_first_import_locks_the_code(course, instructor):
    shown = preview(instructor, ROSTER)
    assert "alpha@example.edu" in shown.text
    assert rows(course, "name") == []
    assert "2 added. The join code is locked" in confirm(instructor, shown).text
    assert rows(course, "student_id", "section") == [("0011", "A"), ("0022", "B")]
    assert course.cohort.join_code not in instructor.page(PEOPLE)
    instructor.submit_form(PEOPLE, locked="no")
    assert "nothing has changed" in load(instructor).text
    assert course.cohort.join_code in instructor.page(PEOPLE)


@pytest.mark.parametrize(
    "known_by", ["Student ID,11", "Email,ALPHA@example.edu", "Login,a1", 'Name,"One, Alpha"']
)
def test_importing_again_updates_and_erases_nothing(course, instructor, alpha, known_by):
    heading, value = known_by.split(",", 1)
    before = rows(course, "pk", "name", "student_id", "email", "login", "key", "dropped")
    assert "1 updated" in load(instructor, f"{heading},Section\n{value},C\n").text
    assert rows(course, "section") == ["C", "B"]
    assert rows(course, "pk", "name", "student_id", "email", "login", "key", "dropped") == before


def test_dropping_and_restoring_happen_only_when_ticked(course, instructor, alpha, newcomer):
    newcomer.submit_form(f"/enrol/{alpha.key}/")
    text = "Student ID,Status\n0022,Dropped\n0033,Dropped\n"
    load(instructor, text)
    assert rows(course, "dropped") == [False, False]
    load(instructor, text, drop_leaving="on")
    assert rows(course, "dropped") == [False, True]
    load(instructor, text, drop_unlisted="on")
    assert course.enrolments.filter(dropped=False).count() == 2  # those who were never listed
    load(instructor)
    assert newcomer.browser.get("/courses/ml/").status_code == 404
    assert "2 restored" in load(instructor, restore_returning="on").text
    assert newcomer.page("/courses/ml/")


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Student ID,Email\n0011,beta@example.edu", "It fits both"),
        ("Student ID,Name\n0011,Somebody Else\n0022,Beta Two", "Its student ID is that of"),
        ("Student ID,Login\n0011,\n,a1\n0022,", "Another row fits"),
        ("Student ID,Email\n0011,broken\n0022,", "not one email"),
    ],
)
def test_a_doubtful_row_neither_changes_nor_drops_anyone(course, instructor, alpha, text, problem):
    assert problem in preview(instructor, text).text
    load(instructor, text, drop_unlisted="on")
    assert rows(course, "name", "email", "dropped")[0] == ("One, Alpha", "alpha@example.edu", False)
    assert rows(course, "dropped") == [False, False]


def test_a_stale_or_junk_form_imports_nothing(course, instructor):
    shown = preview(instructor, ROSTER)
    instructor.submit_form(f"{PEOPLE}add/", name="Gamma Three")
    assert "has changed since" in confirm(instructor, shown, drop_unlisted="on").text
    for form in ({}, {"roster": "junk"}, {"file": b"\x89PNG"}):
        assert "Nothing was imported" in instructor.submit_form(f"{PEOPLE}roster/", **form).text
    assert rows(course, "name", "dropped") == [("Gamma Three", False)]


@pytest.mark.parametrize("most", [1, 3])
def test_a_course_has_a_limit(course, instructor, monkeypatch, most):
    monkeypatch.setattr(cohorts, "MOST_PEOPLE", most)
    answer = (load if most == 3 else preview)(instructor, ROSTER)
    assert f"a course holds {most}" in answer.text
    assert rows(course, "name") == []


def test_a_new_section_moves_the_teams_deadline(lab, instructor, alpha, newcomer):
    lab.section_dates.create(section="C", due_at=lab.due_at + timedelta(days=2))
    newcomer.submit_form(f"/enrol/{alpha.key}/")
    load(instructor, "Student ID,Section\n0011,C\n")
    team = Team.objects.get(members__user=newcomer.user)
    assert team.extended_until == lab.due_at + timedelta(days=2, minutes=15)


def test_queries_do_not_grow_with_the_class(lab, course, instructor, settings):
    """Half of it is known to single sign-on, and gets its teams at once."""
    settings.SSO = SingleSignOn("https://id.example.edu", "", "", login_claim="login")

    def queries(numbers):
        users = User.objects.bulk_create(User(username=f"u{n}") for n in numbers[::2])
        SocialAccount.objects.bulk_create(
            SocialAccount(user=u, provider=settings.SSO.issuer, uid=u, extra_data={"login": str(u)})
            for u in users
        )
        with CaptureQueriesContext(connection) as seen:
            for section in "AB":
                lines = (f"{n},Number {n},u{n},{section}\n" for n in numbers)
                load(instructor, "Student ID,Name,Login,Section\n" + "".join(lines))
        return len(seen)

    few = queries(range(1, 5))
    assert queries(range(5, 2005)) <= few
    assert course.enrolments.filter(section="B").count() == 2004
    assert Team.objects.filter(members__user__username__startswith="u").count() == 1002
    found = instructor.browser.get(f"{PEOPLE}?show=waiting&q=NÚMBER+u200").context["page"]
    assert [each.login for each in found] == ["u200", "u2000", "u2002", "u2004"]
    assert "show=&amp;q=number&amp;page=2" in instructor.page(f"{PEOPLE}?q=number")


@pytest.mark.parametrize("way", ["import", "page"])
def test_a_new_section_makes_no_earlier_work_late(wait, lab, instructor, alpha, newcomer, way):
    coming = make_assignment(lab.course, "coming", due_at=lab.due_at + timedelta(days=7))
    for each in (lab, coming):
        each.section_dates.create(section="Early", due_at=each.due_at - timedelta(hours=12))
    newcomer.submit_form(f"/enrol/{alpha.key}/")
    lab.extensions.create(enrolment=alpha, extra_attempts=2)
    wait(hours=20)
    hand_in(newcomer, RIGHT)
    wait(days=1)
    if way == "import":
        load(instructor, "Student ID,Section\n0011,Early\n")
    else:
        instructor.submit_form(f"{PEOPLE}{alpha.pk}/", name=alpha.name, section="Early")
    alpha.refresh_from_db()
    assert alpha.section == "Early"
    assert staff_cells(lab, newcomer)["code"].points == 4
    kept = alpha.extensions.values_list("assignment", "due_at", "extra_attempts")
    assert list(kept) == [(lab.pk, lab.due_at, 2)]
