from datetime import timedelta

import pytest
from django.utils import timezone

from challenges.authoring.editing import close, edit_challenge, edit_team
from challenges.authoring.reveal import begin_reveal, reveal, reveal_closed_challenges, reveal_up_to
from challenges.refusals import Conflict
from tests.toy import LABELS, change_rules, predictions, run_jobs, solution

PRIVATE = "/challenges/toy/leaderboard?board=private"


def extend(toy, hours):
    until = timezone.now() + timedelta(hours=hours)
    edit_team(toy.teams.get(name="student"), {"extended_until": until})


def test_a_reveal_shows_private_scores_and_closes_the_challenge(toy, student, rival, instructor):
    submission = student.score(30, 6)
    rival.score(3, 27)
    assert instructor.post("/challenges/toy/reveal").json()["closes_at"]
    assert student.get(f"/submissions/{submission['id']}").json()["private_score"] == 0.2
    assert student.score(30, 30)["late"]
    assert student.board("private") == [(1, "rival", 0.9), (2, "student", 0.2)]


def test_a_reveal_includes_what_still_waits(toy, student, rival, instructor):
    student.upload(predictions(30, 27))
    instructor.post("/challenges/toy/reveal")
    rival.upload()
    assert student.get(PRIVATE).json()["still_to_score"] == 1
    assert "still being scored" in student.page("/c/toy/leaderboard/?board=private")
    run_jobs()
    assert student.get(PRIVATE).json()["still_to_score"] == 0
    assert student.board("private") == [(1, "student", 0.9)]


def test_a_reveal_announces_nobody_before_a_rescoring_has_ended(toy, student, rival):
    student.score(20, 25)
    rival.score(20, 5)
    change_rules(toy, toy.revision.rules, solution([*LABELS[:30], *(1 - y for y in LABELS[30:])]))
    begin_reveal(toy, "tests")
    with pytest.raises(Conflict, match="Still to be scored"):
        reveal_up_to(toy, 1)
    reveal(toy)
    assert student.get(PRIVATE).json()["still_to_score"] == 2
    run_jobs()
    assert student.get(PRIVATE).json()["still_to_score"] == 0
    assert student.board("private")[0][1] == "rival"


def test_a_reveal_first_says_whose_extension_it_would_cut(toy, student, instructor):
    student.score(3)
    close(toy)
    extend(toy, hours=1)
    refused = instructor.post("/challenges/toy/reveal")
    assert refused.status_code == 409
    assert "extension of: student" in refused.json()["detail"]
    assert student.get(PRIVATE).status_code == 403
    assert instructor.post("/challenges/toy/reveal?cut_extensions=true").status_code == 200
    assert student.score(30)["late"]


def test_a_reveal_cannot_be_undone_or_moved(toy, instructor):
    first = instructor.post("/challenges/toy/reveal").json()
    assert instructor.post("/challenges/toy/reveal").json() == first
    assert instructor.patch("/challenges/toy", closes_at=None).status_code == 409
    assert instructor.patch("/challenges/toy", final_picks=5).status_code == 409
    assert instructor.patch("/challenges/toy", daily_limit=5).status_code == 200


def test_closing_alone_reveals_nothing(toy, student):
    close(toy)
    reveal_closed_challenges()
    assert student.get(PRIVATE).status_code == 403


def test_a_reveal_at_close_waits_for_the_last_extension(toy, student):
    student.score(3)
    extend(toy, hours=1)
    close(edit_challenge(toy, {"reveal_at_close": True}))
    reveal_closed_challenges()
    assert student.get(PRIVATE).status_code == 403
    extend(toy, hours=0)
    reveal_closed_challenges()
    assert student.get(PRIVATE).status_code == 200
