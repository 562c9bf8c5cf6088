import pytest

from challenges.models import Job
from challenges.tasks import run_next_job
from challenges.work import jobs, rescoring, scoring
from grader.outcomes import InputError
from grader.rules import Rules
from tests.toy import LABELS, change_rules, make_toy, run_jobs, solution

ALL_POSITIVE = b"kind\n" + b"1\n" * len(LABELS)
BY_RECALL = Rules("classification", ("recall", "accuracy"))


def test_the_board_switches_whole_once_every_score_is_ready(toy, student, rival, monkeypatch):
    monkeypatch.setattr(rescoring, "TURN_SUBMISSIONS", 1)
    student.score(24)
    rival.send(ALL_POSITIVE)
    change_rules(toy, BY_RECALL)
    boards = [student.board()]
    while run_next_job("files"):
        boards.append(student.board())
    by_accuracy = [(1, "student", 0.8), (2, "rival", 0.5)]
    assert boards == [by_accuracy] * 3 + [[(1, "rival", 1), (2, "student", 0.8)]]


def test_a_submission_graded_under_the_old_rules_is_graded_again(toy, student, monkeypatch):
    student.upload(ALL_POSITIVE)
    job, grade = jobs.claim("files"), scoring.grade_submission

    def rules_change_meanwhile(*arguments):
        change_rules(toy, BY_RECALL)
        run_jobs()
        return grade(*arguments)

    with monkeypatch.context() as slow:
        slow.setattr(scoring, "grade_submission", rules_change_meanwhile)
        scoring.score_submission(job)
    run_jobs()
    assert student.board() == [(1, "student", 1)]


def test_the_last_change_wins(toy, student):
    change_rules(toy, BY_RECALL)
    change_rules(toy, Rules("classification", ("precision",)))
    run_jobs()
    assert student.get("/challenges/toy").json()["metric"] == "precision"


def test_what_the_new_metric_cannot_take_leaves_the_board_with_a_note(student):
    toy = make_toy(metrics=("roc_auc",), baseline=False)
    raw_scores = student.send(b"kind\n" + b"-3.5\n2.5\n" * 30)
    assert raw_scores["public_score"] == 1
    change_rules(toy, Rules("classification", ("log_loss",)))
    run_jobs()
    result = student.get(f"/submissions/{raw_scores['id']}").json()
    assert (result["public_score"], student.board()) == (None, [])
    assert "from 0 to 1" in result["notes"][0]


def test_a_metric_of_another_kind_of_prediction_is_refused(toy):
    with pytest.raises(InputError, match="another kind of prediction"):
        change_rules(toy, Rules("classification", ("roc_auc",)))
    assert not Job.objects.exists()


def test_a_second_change_keeps_the_solution_of_the_first(toy, student):
    student.score(30)
    change_rules(toy, toy.revision.rules, solution([1 - label for label in LABELS]))
    change_rules(toy, BY_RECALL)
    run_jobs()
    assert student.board() == [(1, "student", 0)]


def test_stored_probabilities_are_never_read_as_the_other_class(db):
    toy = make_toy(metrics=("roc_auc",))
    with pytest.raises(InputError, match="must stay the positive class"):
        change_rules(toy, Rules("classification", ("roc_auc",), positive_class="0"))
