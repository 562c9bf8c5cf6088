from challenges.authoring.editing import close
from challenges.authoring.reveal import reveal


def test_without_picks_the_two_best_public_submissions_are_final(toy, student, instructor):
    student.score(30, 3)
    student.score(27, 15)
    student.score(24, 30)
    assert instructor.board("private") == [(1, "student", 0.5)]


def test_one_pick_is_filled_up_with_the_best_public_submission(toy, student, instructor):
    student.score(30, 12)
    student.score(27, 30)
    student.pick(student.score(3, 6))
    assert instructor.board("private") == [(1, "student", 0.4)]


def test_picks_replace_the_best_public_submissions_until_unpicked(toy, student, instructor):
    student.score(30, 30)
    first, second = student.score(3, 6), student.score(3, 9)
    student.pick(first)
    student.pick(second)
    assert instructor.board("private") == [(1, "student", 0.3)]
    assert student.board() == [(1, "student", 1)]
    student.pick(second, picked=False)
    assert instructor.board("private") == [(1, "student", 1)]


def test_a_third_pick_is_refused_but_a_repeated_one_is_not(toy, student):
    first, second, third = (student.score(right) for right in (1, 2, 3))
    statuses = [student.pick(each).status_code for each in (first, second, second, third)]
    assert statuses == [200, 200, 200, 409]


def test_picks_lock_at_the_deadline_and_at_the_reveal(toy, student):
    submission = student.score(3)
    for end in (close, reveal):
        end(toy)
        assert "locked" in student.pick(submission).json()["detail"]


def test_a_rejected_submission_cannot_be_picked(toy, student):
    assert student.pick(student.send(b"nonsense")).status_code == 409


def test_not_even_the_instructor_picks_for_a_team(toy, student, instructor):
    assert instructor.pick(student.score(3)).status_code == 403


def test_allowing_fewer_picks_changes_the_private_board(toy, student, instructor):
    student.score(30, 3)
    student.score(27, 30)
    instructor.patch("/challenges/toy", final_picks=1)
    assert instructor.board("private") == [(1, "student", 0.1)]
