from datetime import timedelta

import pytest
from django.utils import timezone

from challenges.models import Job, Score, Submission
from challenges.tasks import run_next_job, work
from challenges.work import jobs, scoring
from tests.toy import run_jobs


@pytest.fixture
def waiting(toy, student):
    return Submission.objects.get(pk=student.upload().json()["id"])


def let_leases_lapse():
    Job.objects.update(available_at=timezone.now() - timedelta(seconds=1))


def test_a_task_delivered_twice_scores_once(waiting):
    work("files")
    work("files")
    assert waiting.scores.count() == 1


def test_a_claimed_job_is_left_alone_until_its_lease_lapses(waiting):
    assert jobs.claim("files")
    assert not run_next_job("files")
    let_leases_lapse()
    run_jobs()
    assert waiting.scores.count() == 1


def test_a_worker_that_wakes_after_its_lease_records_nothing(waiting):
    stalled = jobs.claim("files")
    let_leases_lapse()
    current = jobs.claim("files")
    with pytest.raises(jobs.LeaseLost):
        scoring.score_submission(stalled)
    assert not waiting.scores.exists()
    scoring.score_submission(current)
    with pytest.raises(jobs.LeaseLost):
        scoring.score_submission(stalled)
    waiting.refresh_from_db()
    assert (waiting.status, waiting.scores.count()) == ("scored", 1)


def test_a_job_that_keeps_killing_its_worker_fails_and_costs_no_attempt(
    waiting, student, instructor
):
    instructor.patch("/challenges/toy", daily_limit=1)
    for _ in range(jobs.MAX_TRIES):
        assert jobs.claim("files")
        jobs.release_leases()
    run_jobs()
    result = student.get(f"/submissions/{waiting.pk}").json()
    assert (result["status"], result["public_score"]) == ("failed", None)
    assert "not your fault" in result["message"]
    assert student.upload().status_code == 202


def test_a_fault_while_recording_leaves_nothing_half_done_and_is_retried(
    waiting, student, monkeypatch
):
    with monkeypatch.context() as broken:
        broken.setattr(scoring, "update_standings", lambda *_: 1 / 0)
        run_jobs()
    assert not Score.objects.filter(submission=waiting).exists()
    assert Job.objects.get().available_at < timezone.now() + jobs.RETRY_PAUSE
    let_leases_lapse()
    run_jobs()
    assert student.board() == [(1, "student", 1)]


def test_an_upload_is_accepted_when_the_broker_is_not(
    toy, student, monkeypatch, django_capture_on_commit_callbacks
):
    def unreachable(queue):
        raise ConnectionError

    monkeypatch.setattr(jobs, "wake_worker", unreachable)
    with django_capture_on_commit_callbacks(execute=True) as callbacks:
        assert student.upload().status_code == 202
    assert len(callbacks) == 1
    run_jobs()
    assert student.board() == [(1, "student", 1)]
