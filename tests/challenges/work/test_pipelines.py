"""Pipelines on the site, through the real sandbox."""

import pytest
from django.utils import timezone

from challenges.authoring.editing import edit_challenge
from challenges.models import Job, Submission, Worker
from challenges.work import jobs, pipelines
from challenges.work.presence import presence
from grader.rules import Rules
from grader.sandbox import SandboxError
from tests.toy import PIPELINE, change_rules, run_jobs


def send(person, source=PIPELINE, **how):
    return person.send(source, name="model.py", **how)


def test_a_pipeline_gets_its_score_training_score_time_and_output(toy, student):
    result = send(student)
    assert (result["status"], result["kind"], result["public_score"]) == ("scored", "pipeline", 1)
    assert result["run"]["training_score"] == 1
    assert 0 <= result["run"]["seconds"] < 60
    assert "looking at 20 rows" in result["run"]["output"]
    assert student.board() == [(1, "student", 1)]
    assert "looking at 20 rows" in student.page("/c/toy/submissions/")
    assert student.browser.get(f"/submissions/{result['id']}/file/").getvalue() == PIPELINE


@pytest.mark.parametrize(
    ("source", "verdict", "named"),
    [
        (b"1 / 0", "error", "ZeroDivisionError"),
        (b"while True: pass", "out_of_time", "limit of 1 s"),
        (b"big = bytearray(10**10)", "out_of_memory", "memory"),
        (b"while True: print('x' * 999)", "too_much_output", "limit"),
    ],
)
def test_a_pipeline_that_goes_wrong_uses_no_attempt(toy, student, source, verdict, named):
    edit_challenge(toy, {"daily_limit": 1, "time_limit": 1})
    result = send(student, source)
    assert (result["status"], result["run"]["verdict"]) == ("rejected", verdict)
    assert named in result["message"]
    assert student.upload().status_code == 202


def test_a_check_sees_no_test_row_uses_no_attempt_and_leaves_no_trace(toy, student):
    edit_challenge(toy, {"daily_limit": 1})
    student.score(3)
    result = send(student, to="checks")
    assert (result["status"], result["public_score"]) == ("checked", None)
    assert result["run"]["training_score"] == 1
    assert "60 rows" not in result["run"]["output"]
    assert student.board() == [(1, "student", 0.1)]
    assert student.get("/challenges/toy/submissions").json()["count"] == 1
    assert student.upload(to="checks").status_code == 422


def test_a_challenge_takes_only_what_it_accepts(toy, student):
    edit_challenge(toy, {"accepts": "predictions"})
    assert "takes no pipelines" in student.upload(PIPELINE, name="m.py").json()["detail"]
    assert "<textarea" not in student.page("/c/toy/")
    edit_challenge(toy, {"accepts": "pipelines"})
    assert "pipelines only" in student.upload().json()["detail"]
    assert "def build_model" in student.page("/c/toy/")


def test_rescoring_uses_the_stored_predictions(toy, student, monkeypatch):
    send(student)
    monkeypatch.setattr(pipelines, "sandbox", None)
    change_rules(toy, Rules("classification", ("recall",)))
    run_jobs()
    assert student.get("/challenges/toy").json()["metric"] == "recall"
    assert student.board() == [(1, "student", 1)]


def test_the_page_lists_libraries_and_limits(toy, student):
    presence.beat()
    page = student.page("/c/toy/")
    for part in ("scikit-learn 1.", "60 seconds", "2000 MB"):
        assert part in page


def test_without_isolation_pipelines_are_off_and_files_work(toy, student):
    Worker.objects.create(
        name="old", seen_at=timezone.now(), problem="This kernel has no Landlock."
    )
    refused = student.upload(PIPELINE, name="model.py")
    assert (refused.status_code, "no Landlock" in refused.json()["detail"]) == (409, True)
    page = student.page("/c/toy/")
    assert ("no Landlock" in page, "<textarea" in page) == (True, False)
    assert student.score(30)["status"] == "scored"


def test_a_broken_sandbox_is_the_sites_fault(toy, student, monkeypatch):
    def broken(limits):
        raise SandboxError("gone")

    monkeypatch.setattr(pipelines.sandbox, "job", broken)
    monkeypatch.setattr(jobs, "RETRY_PAUSE", jobs.RETRY_PAUSE * 0)
    assert send(student)["status"] == "failed"
    assert not Job.objects.exists()
    assert not Submission.objects.filter(forfeited=True).exists()
