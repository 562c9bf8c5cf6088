"""Whose pipeline runs next."""

from challenges.models import Submission
from challenges.work import jobs
from tests.people import Person


def queue_up(person, count):
    return [person.upload(b"", name="model.py").json()["id"] for _ in range(count)]


def finish(job):
    with jobs.finishing(job):
        pass
    return job.subject_id


def test_students_take_turns_in_the_order_that_they_are_shown(toy, student, rival):
    a, b, c = queue_up(student, 4), queue_up(rival, 2), queue_up(Person("third"), 1)
    expected = [a[0], b[0], c[0], a[1], b[1], a[2], a[3]]
    assert rival.get(f"/submissions/{b[1]}").json()["place_in_line"] == 5
    assert "number 2 in line" in rival.page(f"/submissions/{b[0]}/")
    while expected:
        assert jobs.places_in_line() == {pk: place for place, pk in enumerate(expected, 1)}
        assert finish(jobs.claim("pipelines")) == expected.pop(0)


def test_one_student_holds_one_worker_at_most(toy, student, rival):
    first, second = queue_up(student, 2)
    running = jobs.claim("pipelines")
    assert jobs.claim("pipelines") is None
    [latecomer] = queue_up(rival, 1)
    assert jobs.places_in_line() == {latecomer: 1, second: 2}
    assert jobs.claim("pipelines").subject_id == latecomer
    assert finish(running) == first
    assert jobs.claim("pipelines").subject_id == second


def test_files_have_their_own_queue(toy, student):
    queue_up(student, 2)
    file = student.upload().json()["id"]
    assert jobs.claim("files").subject_id == file
    assert jobs.claim("files") is None
    assert Submission.objects.get(pk=jobs.claim("pipelines").subject_id).kind == "pipeline"
