import re
from datetime import timedelta

from django.utils import timezone
from django.utils.html import strip_tags

from challenges.models import Job, Worker
from challenges.work import jobs
from challenges.work.presence import Presence
from tests.toy import run_jobs


def shown(instructor):
    return re.sub(r"\s+", " ", strip_tags(instructor.page("/admin/status/").replace("<", " <")))


def test_it_shows_each_queues_depth_and_age(toy, student, instructor):
    for _ in range(3):
        student.upload()
    oldest = jobs.claim("files")
    Job.objects.filter(pk=oldest.pk).update(created_at=timezone.now() - timedelta(minutes=7))
    assert re.search(r"Predictions 2 1 7 min\w* Pipelines 0 0 –", shown(instructor))


def test_it_shows_the_workers_that_live_and_their_sandboxes(instructor, settings):
    now = timezone.now()
    Worker.objects.create(name="dead:1", seen_at=now - timedelta(seconds=settings.LEASE_SECONDS))
    assert "No worker is running" in shown(instructor)

    Worker.objects.create(name="sound:1", seen_at=now)
    Worker.objects.create(name="old:1", seen_at=now, problem="It lacks Landlock.")
    page = shown(instructor)
    assert "sound:1 Works" in page
    assert "old:1 It lacks Landlock." in page
    assert "dead:1" not in page


def test_a_worker_does_not_inherit_the_report_of_its_name(instructor):
    worker = Presence()  # a container that starts again has the same host name and process id
    Worker.objects.create(name=worker.name, seen_at=timezone.now(), problem="Before the reboot.")
    worker.beat()
    page = shown(instructor)
    assert worker.name in page
    assert "Before the reboot." not in page


def test_a_failed_job_is_tried_again_from_there(toy, student, instructor):
    failed = student.upload().json()["id"]
    Job.objects.update(tries=jobs.MAX_TRIES)
    run_jobs()
    assert f"Submission {failed} The toy student" in shown(instructor)
    instructor.submit_form("/admin/status/", submission=failed)
    assert student.board() == [(1, "student", 1)]
    assert "No submission to your challenges has failed" in shown(instructor)
