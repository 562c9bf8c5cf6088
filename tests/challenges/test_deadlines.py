from datetime import timedelta

from django.utils import timezone

from challenges.authoring.editing import close, edit_team
from tests.toy import predictions, run_jobs


def in_hours(hours):
    return timezone.now() + timedelta(hours=hours)


def test_a_late_submission_is_scored_and_changes_no_rank(toy, student, instructor):
    student.score(15, 15)
    close(toy)
    late = student.score(30, 30)
    assert (late["late"], late["public_score"]) == (True, 1)
    assert student.board() == instructor.board("private") == [(1, "student", 0.5)]


def test_the_deadline_applies_to_receiving_and_not_to_scoring(toy, student):
    student.upload(predictions(30))
    close(toy)
    run_jobs()
    assert student.board() == [(1, "student", 1)]


def test_an_extension_is_for_its_team_alone(toy, student, rival):
    student.score(3)
    close(toy)
    edit_team(toy.teams.get(name="student"), {"extended_until": in_hours(1)})
    assert not student.score(30)["late"]
    assert rival.score(30)["late"]


def test_an_extension_never_shortens_a_deadline(toy, student, instructor):
    student.score(3)
    instructor.patch("/challenges/toy", closes_at=in_hours(5))
    edit_team(toy.teams.get(name="student"), {"extended_until": in_hours(-1)})
    assert not student.score(30)["late"]


def test_an_extension_granted_afterwards_takes_in_what_it_covers(toy, student, rival):
    close(toy)
    student.score(30)
    rival.score(30)
    edit_team(toy.teams.get(name="student"), {"extended_until": timezone.now()})
    assert student.board() == [(1, "student", 1)]


def test_an_earlier_deadline_takes_away_nothing_that_counted(toy, student, instructor):
    student.score(30)
    instructor.patch("/challenges/toy", closes_at=in_hours(-24))
    student.score(3)
    assert student.board() == [(1, "student", 1)]


def test_a_challenge_is_hidden_until_it_opens(toy, student, instructor):
    instructor.patch("/challenges/toy", opens_at=in_hours(1))
    assert student.get("/challenges/toy/files/train.csv").status_code == 404
    assert student.upload().status_code == 404
    instructor.patch("/challenges/toy", opens_at=in_hours(-1))
    assert student.upload().status_code == 202
