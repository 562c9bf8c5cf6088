import re

import pytest
from django.utils import timezone

from challenges.authoring.editing import close, edit_challenge, edit_team
from challenges.models import Member, Submission
from tests.people import Person
from tests.toy import run_jobs

TEAM = "/c/toy/team/"


def invitation(person, name="Otters"):
    page = person.submit_form(TEAM, name=name).text
    return re.search(r"/invite/[\w-]+/", page)[0]


def test_a_team_shares_its_submissions_picks_and_place(toy, student, rival):
    student.score(21, 30)
    alone = rival.score(27, 3)
    assert "You are in the team" in rival.submit_form(invitation(student)).text
    assert student.board() == [(1, "Otters", 0.9)]
    assert student.pick(alone).status_code == 200
    assert rival.get("/challenges/toy/submissions").json()["count"] == 2
    assert "18 of 20" in student.page("/c/toy/")


def test_a_submission_that_waits_follows_its_sender_into_the_team(toy, student, rival):
    link = invitation(student)
    rival.upload()
    rival.browser.post(link)
    run_jobs()
    assert student.board() == [(1, "Otters", 1)]


def test_a_full_team_takes_nobody_else(toy, instructor, student, rival):
    instructor.patch("/challenges/toy", team_size=2)
    link = invitation(student)
    rival.submit_form(link)
    assert "is full" in Person("third").submit_form(link).text
    assert toy.teams.get(name="Otters").members.count() == 2


def test_whoever_leaves_loses_the_submissions_and_the_link(toy, student, rival):
    link = invitation(student)
    rival.submit_form(link)
    sent = rival.score(30)
    rival.submit_form(TEAM, leave="yes")
    assert student.board() == [(1, "Otters", 1)]
    assert rival.get(f"/submissions/{sent['id']}").status_code == 404
    assert rival.browser.post(link).status_code == 404
    assert "only member" in student.submit_form(TEAM, leave="yes").text


def test_leaving_gains_no_attempts_until_the_next_day(wait, toy, instructor, student, rival):
    instructor.patch("/challenges/toy", daily_limit=2)
    rival.submit_form(invitation(student))
    student.score(3)
    rival.submit_form(TEAM, leave="yes")
    student.score(3)
    assert [rival.upload().status_code for _ in range(2)] == [202, 429]
    wait(days=1)
    assert [rival.upload().status_code for _ in range(3)] == [202, 202, 429]


def test_a_newcomer_brings_the_attempts_of_the_team_that_they_left(
    wait, toy, instructor, student, rival
):
    instructor.patch("/challenges/toy", daily_limit=1)
    rival.submit_form(invitation(student))
    student.score(3)
    rival.submit_form(TEAM, leave="yes")
    third = Person("third")
    rival.submit_form(invitation(third, "Herons"))
    assert (rival.upload().status_code, third.upload().status_code) == (429, 429)


def test_two_who_each_used_the_limit_cannot_pool_it(wait, toy, instructor, student, rival):
    instructor.patch("/challenges/toy", daily_limit=1)
    student.score(3)
    rival.score(3)
    link = invitation(student)
    assert "Together you have used 2" in rival.submit_form(link).text
    wait(days=1)
    assert "You are in the team" in rival.submit_form(link).text
    assert student.upload().status_code == 429
    wait(days=1)
    assert [student.upload().status_code for _ in range(2)] == [202, 429]


def test_parting_and_rejoining_does_not_double_the_pace(wait, toy, instructor, student, rival):
    instructor.patch("/challenges/toy", daily_limit=None, cooldown=30)
    student.score(3)
    rival.score(3)
    link = invitation(student)
    assert "join in 30 s" in rival.submit_form(link).text
    wait(seconds=31)
    rival.submit_form(link)
    assert "again in 29 s" in student.upload().json()["detail"]


def test_a_founder_who_leaves_takes_their_name_along(toy, student, rival):
    rival.submit_form(invitation(student, "student"))
    student.submit_form(TEAM, leave="yes")
    names = {str(member.user): member.team.name for member in Member.objects.all()}
    assert names == {"student": "student", "rival": "rival"}


def test_the_pause_between_submissions_is_the_teams(wait, toy, instructor, student, rival):
    instructor.patch("/challenges/toy", daily_limit=None, cooldown=30)
    rival.submit_form(invitation(student))
    assert student.send(b"nonsense")["status"] == "rejected"
    student.score(3)
    wait(seconds=20)
    assert "again in 10 s" in rival.upload().json()["detail"]
    rival.submit_form(TEAM, leave="yes")
    assert rival.upload().status_code == 429
    wait(seconds=10)
    assert rival.upload().status_code == 202


@pytest.mark.parametrize(
    ("lock", "reason"),
    [
        (close, "locked at the deadline"),
        (
            lambda toy: edit_team(toy.teams.get(name="rival"), {"disqualified": True}),
            "disqualified",
        ),
        (lambda toy: edit_challenge(toy, {"frozen_at": timezone.now()}), "frozen"),
    ],
)
def test_teams_cannot_change_when_that_would_undo_a_rule(toy, student, rival, lock, reason):
    rival.score(30)
    link = invitation(student)
    lock(toy)
    assert reason in rival.submit_form(link).text
    assert Submission.objects.get(user=rival.user).team.name == "rival"


def test_look_alike_names_are_refused_or_numbered(toy, student, rival):
    invitation(student, "rival")
    assert "looks like" in Person("third").submit_form(TEAM, name="СOIN").text
    rival.score(30)
    assert rival.board() == [(1, "rival 2", 1)]


def test_an_invitation_opens_no_draft(toy, instructor, student, rival, visitor):
    link = invitation(student)
    assert visitor.browser.get(link).url.startswith("/accounts/login/")
    instructor.patch("/challenges/toy", published=False)
    assert rival.browser.post(link).status_code == 404
