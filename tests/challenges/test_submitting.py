from pathlib import Path

import pytest
from django.conf import settings

from challenges.models import Job, Submission
from tests.toy import predictions, run_jobs


def stored_uploads():
    return set(Path(settings.DATA_FOLDER.files).glob("submissions/*"))


def test_an_upload_waits_and_is_then_scored_to_four_digits(toy, student):
    accepted = student.upload(predictions(20, 10))
    assert (accepted.status_code, accepted.json()["status"]) == (202, "queued")

    run_jobs()

    result = student.get(f"/submissions/{accepted.json()['id']}").json()
    assert (result["status"], result["public_score"]) == ("scored", 0.6667)
    assert result["public_metrics"] == {"accuracy": 0.6667, "f1_macro": 0.6667}
    assert result["private_score"] is None
    assert not Job.objects.exists()


@pytest.mark.parametrize(("content", "cause"), [(b"", "empty"), (b"id,kind\n0,1\n", "missing")])
def test_a_bad_file_is_rejected_with_its_cause_and_no_score(toy, student, content, cause):
    result = student.send(content)
    assert (result["status"], result["public_score"]) == ("rejected", None)
    assert cause in result["message"]
    assert student.board() == []


def test_the_readers_notes_come_with_the_score(toy, student):
    result = student.send(b"kind\n" + b"0\n1\n" * 30)
    assert result["public_score"] == 1
    assert "order" in result["notes"][0]


@pytest.mark.parametrize("excess", [1, 10**6])
def test_a_file_past_the_limit_is_refused_and_not_kept(toy, student, excess):
    before = stored_uploads()
    response = student.upload(b"0" * (toy.revision.upload_limit + excess))
    assert response.status_code == 413
    assert "limit" in response.json()["detail"]
    assert stored_uploads() == before


def test_an_oversized_request_is_refused_by_its_length_alone(toy, student):
    for path in ("/c/toy/submit/", "/accounts/login/", "/api/v1/challenges/nope/submissions"):
        response = student.browser.post(path, CONTENT_LENGTH=str(10**10))
        assert response.status_code == 413


def test_an_upload_over_the_daily_limit_leaves_no_file(toy, student, instructor):
    instructor.patch("/challenges/toy", daily_limit=1)
    student.upload()
    before = stored_uploads()
    assert student.upload().status_code == 429
    assert stored_uploads() == before


def test_a_call_without_a_file_says_so(toy, student):
    response = student.post("/challenges/toy/submissions")
    assert (response.status_code, response.json()) == (422, {"detail": "file: Field required."})


def test_a_team_gets_its_own_file_back_under_its_name(toy, student):
    submission_id = student.upload(predictions(3), name='my "best" ü.csv').json()["id"]
    response = student.browser.get(f"/submissions/{submission_id}/file/")
    assert response.getvalue() == predictions(3)
    assert response["Content-Disposition"].startswith("attachment")
    assert "best" not in Submission.objects.get(pk=submission_id).upload.name
