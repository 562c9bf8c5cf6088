"""Workers that share no folder with the site."""

import httpx
import pytest

from tests.faults.deployment import Server
from tests.running_site import outcome, wait_for
from tests.servers import S3
from tests.toy import TRAIN


@pytest.fixture(scope="module")
def s3():
    with S3() as store:
        yield store


@pytest.fixture(scope="module")
def deployment(s3, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("s3"), **s3.environment) as server:
        server.start()
        yield server


def test_two_workers_score_files_and_pipelines_through_s3(deployment, room, s3):
    deployment.add_worker()
    with room.uploading():
        # Each runs two at most.
        held = [room.hold_pipeline(student) for student in range(3)]
    room.check()

    for worker in deployment.workers:
        assert any(f"Finished submission {each}\n" in worker.output for each in held)
    assert room.students[0].get(f"{room.path}/files/train.csv").content == TRAIN
    assert room.instructor.get(f"{room.path}/exports/submissions.zip").content.startswith(b"PK")
    stored = s3.client().list_objects_v2(Bucket="heldout", Prefix="files/submissions/")
    assert stored["KeyCount"] == len(room.accepted)
    assert list(deployment.folder.glob("**/files/*")) == []


def test_a_worker_builds_a_challenge_through_s3(deployment, room):
    table = "size,kind\n" + "".join(f"{row * 37 % 11},{row % 2}\n" for row in range(300))
    order = {"data": {"target": "kind", "slug": "built"}, "files": {"file": ("table.csv", table)}}
    build = f"/builds/{room.instructor.post('/challenges', **order).json()['id']}"
    wait_for(lambda: "Finished build" in deployment.output, pause=0.2)
    assert room.instructor.get(build).json()["status"] == "done"
    assert room.instructor.get("/challenges/built/files/test.csv").text.startswith("id,size\n")


def test_s3_fails_and_comes_back(deployment, room, s3):
    # On one connection, so that the same web process answers.
    with room.uploading(), httpx.Client(base_url=deployment.site.url, trust_env=False) as visitor:
        held = room.hold_pipeline()
        assert visitor.get(f"/c/{room.slug}/", timeout=60).status_code == 200
        s3.stop()
        assert visitor.get(f"/c/{room.slug}/", timeout=60).status_code == 200
        room.release_pipelines()
        room.await_refusals()
        wait_for(lambda: f"Handing submission {held} back" in deployment.output)
        s3.start()
        assert outcome(room.instructor, held)["status"] == "scored"
    room.check(refusals=[503])
