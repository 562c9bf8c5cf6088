from datetime import UTC, datetime, timedelta

from django.db.models import F
from django.utils import timezone

from challenges.models import Submission
from challenges.quota import UPLOADS_A_MINUTE, attempts
from tests.toy import run_jobs


def test_the_default_limit_is_twenty_and_repeats_count(toy, student, rival):
    assert [student.upload().status_code for _ in range(21)] == [202] * 20 + [429]
    assert "limit of 20" in student.upload().json()["detail"]
    assert rival.upload().status_code == 202


def test_a_rejected_file_gives_its_attempt_back(toy, student, instructor):
    instructor.patch("/challenges/toy", daily_limit=1)
    student.upload(b"nonsense")
    assert student.upload().status_code == 429
    run_jobs()
    assert student.upload().status_code == 202


def test_yesterdays_submissions_do_not_count(toy, student, instructor):
    instructor.patch("/challenges/toy", daily_limit=1)
    student.score(10)
    Submission.objects.update(received_at=F("received_at") - timedelta(days=1))
    assert student.upload().status_code == 202


def test_the_day_is_the_sites_and_not_the_viewers(toy, settings):
    settings.TIME_ZONE = "America/New_York"
    night_before_the_clocks_change = datetime(2030, 3, 10, 6, tzinfo=UTC)
    with timezone.override("Asia/Tokyo"):
        today = attempts(toy, None, night_before_the_clocks_change)
    assert today.reset_at.astimezone(UTC) == datetime(2030, 3, 11, 4, tzinfo=UTC)


def test_the_page_says_how_many_are_left_and_when_they_reset(toy, student):
    student.score(10)
    assert "19 of 20 attempts left today. They reset on <time" in student.page("/c/toy/")


def test_a_flood_is_stopped_even_without_a_daily_limit(toy, student, instructor):
    instructor.patch("/challenges/toy", daily_limit=None)
    assert {student.upload().status_code for _ in range(UPLOADS_A_MINUTE)} == {202}
    refused = student.upload()
    assert refused.status_code == 429
    assert "in a minute" in refused.json()["detail"]
