"""A log says which submission it is about, and holds nothing that lets anyone in."""

import pytest
from django.db import OperationalError

from challenges.pages import middleware
from challenges.work import scoring
from tests.toy import run_jobs


@pytest.fixture
def fail(visitor, monkeypatch):
    def request(path, error):
        def check_length(request):
            raise error

        monkeypatch.setattr(middleware, "check_length", check_length)
        visitor.browser.raise_request_exception = False
        return visitor.browser.get(path).status_code

    return request


@pytest.mark.parametrize("path", ["/invite/{}/", "/join/{}/", "/j/{}", "/accounts/setup/{}/"])
@pytest.mark.parametrize(("error", "status"), [(OperationalError, 503), (KeyError, 500)])
def test_a_request_that_fails_leaves_no_key_in_the_log(fail, caplog, path, error, status):
    assert fail(path.format("PLANTED"), error) == status
    assert path.format("…") in caplog.text
    assert "PLANTED" not in caplog.text


def test_a_request_that_fails_names_its_submission(fail, caplog):
    assert fail("/submissions/17/", KeyError) == 500
    assert "/submissions/17/" in caplog.text


def test_a_job_that_fails_names_its_submission(toy, student, monkeypatch, caplog):
    monkeypatch.setattr(scoring, "grade", lambda *_: 1 / 0)
    sent = student.upload().json()["id"]
    run_jobs()
    assert f"Try 1 of submission {sent} failed" in caplog.text
    assert student.token not in caplog.text
