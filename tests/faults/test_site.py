"""Races and the site's own death, on SQLite and on PostgreSQL."""

import threading
from concurrent.futures import ThreadPoolExecutor

from tests.faults.classroom import UPLOADERS
from tests.running_site import wait_for


def test_the_site_is_killed(deployment, room):
    with room.uploading():
        room.hold_pipeline()
        deployment.site.process.kill()
        deployment.site.process.wait()
        room.await_refusals()
        deployment.site.start()
    room.check(refusals=[None])


def test_fifty_simultaneous_uploads_against_a_limit_of_five_admit_five(room):
    room.instructor.patch(room.path, json={"daily_limit": 5})
    start = threading.Barrier(50)

    def upload(_):
        start.wait()
        room.upload(room.students[0])

    with ThreadPoolExecutor(50) as pool:
        list(pool.map(upload, range(50)))
    assert (len(room.accepted), room.refusals) == (5, [429] * 45)
    room.check(refusals=[429])


def test_a_reveal_includes_what_still_waits_and_nothing_that_comes_later(room):
    with room.uploading():
        room.hold_pipeline()
        before = len(room.accepted)
        assert room.instructor.post(f"{room.path}/reveal").status_code == 200
        after = len(room.accepted)
        assert room.board("private")["still_to_score"] >= 1
    room.check()

    board = room.board()
    assert room.board("private")["still_to_score"] == 0
    assert {row["team"]: row["score"] for row in room.board("private")["items"]}[
        f"{room.slug}-0"
    ] == 1
    assert before <= sum(row["entries"] for row in board["items"]) <= after + UPLOADERS
    assert after + UPLOADERS < len(room.accepted)


def test_rescoring_during_uploads(deployment, room):
    with room.uploading():
        room.hold_pipeline()
        for metric in ("f1_macro", "balanced_accuracy"):
            deployment.ask("rescore", room.slug, metric)
        wait_for(lambda: room.instructor.get(room.path).json()["metric"] == metric, pause=0.1)
    room.check()
    assert sum(row["entries"] for row in room.board()["items"]) == len(room.accepted)
