from datetime import timedelta

from django.utils import timezone

from challenges.authoring.editing import edit_team

ADMIN = "/admin/challenges"


def act(instructor, model, action, pk):
    instructor.browser.post(f"{ADMIN}/{model}/", {"action": action, "_selected_action": pk})


def test_without_one_submission_the_next_best_stands(toy, instructor, student, rival):
    instructor.patch("/challenges/toy", final_picks=1)
    student.score(21, 24)
    best = student.score(30, 30)
    student.pick(best)
    rival.score(24, 27)

    act(instructor, "submission", "disqualify", best["id"])
    assert student.board() == [(1, "rival", 0.8), (2, "student", 0.7)]
    assert instructor.board("private") == [(1, "rival", 0.9), (2, "student", 0.8)]
    assert student.get(f"/submissions/{best['id']}").json()["disqualified"]
    assert "18 of 20" in student.page("/c/toy/")

    act(instructor, "submission", "reinstate", best["id"])
    assert student.board() == [(1, "student", 1), (2, "rival", 0.8)]


def test_a_disqualified_pick_frees_its_place(toy, instructor, student):
    instructor.patch("/challenges/toy", final_picks=1)
    first, second = student.score(21), student.score(24)
    student.pick(first)
    instructor.browser.post(f"{ADMIN}/submission/{first['id']}/change/", {"disqualified": "on"})
    assert (student.pick(second).status_code, student.pick(first).status_code) == (200, 409)


def test_a_team_stays_off_the_boards_until_it_is_reinstated(toy, instructor, student, rival):
    student.score(27)
    rival.score(24)
    team = toy.teams.get(name="student")
    act(instructor, "team", "disqualify", team.pk)
    student.score(30)
    instructor.post("/challenges/toy/reveal")
    assert [row[1] for kind in ("public", "private") for row in rival.board(kind)] == ["rival"] * 2
    assert "has been disqualified" in student.page("/c/toy/")

    act(instructor, "team", "reinstate", team.pk)
    assert rival.board() == [(1, "student", 1), (2, "rival", 0.8)]


def test_extra_attempts_are_used_once_and_only_past_the_limit(
    toy, instructor, student, monkeypatch
):
    instructor.patch("/challenges/toy", daily_limit=1)
    student.score(3)
    edit_team(toy.teams.get(name="student"), {"extra_attempts": 2})
    assert student.send(b"nonsense")["status"] == "rejected"
    student.score(4)
    assert "also have 1 extra" in student.page("/c/toy/")

    tomorrow = timezone.now() + timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    assert [student.upload().status_code for _ in range(3)] == [202, 202, 429]


def test_someone_who_has_not_submitted_can_be_given_time(toy, instructor, student):
    instructor.browser.post(f"{ADMIN}/challenge/{toy.pk}/close/")
    team = instructor.browser.post(f"{ADMIN}/team/add/", {"challenge": toy.pk, "user": "Student"})
    time = {"extended_until_0": "2099-01-01", "extended_until_1": "12:00"}
    instructor.browser.post(team.url, {"name": "student", "extra_attempts": 0, **time})
    assert not student.score(30)["late"]


def test_the_log_tells_who_changed_what(toy, instructor, student):
    submission = student.score(3)["id"]
    instructor.patch("/challenges/toy", daily_limit=None, final_picks=2)
    act(instructor, "submission", "disqualify", submission)
    act(instructor, "team", "disqualify", toy.teams.get(name="student").pk)
    instructor.post("/challenges/toy/reveal")
    assert list(toy.log.reverse().values_list("by", "text")) == [
        ("instructor", "Settings: daily limit 20 → none."),
        ("instructor", f"Submission {submission} of “student”: disqualified no → yes."),
        ("instructor", "Team “student”: disqualified no → yes."),
        ("instructor", "Began the reveal, which closes the challenge."),
        ("instructor", "Revealed the private board."),
    ]
