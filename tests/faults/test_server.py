"""One part of a server fails while uploads flow."""

import signal
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from celery import Celery

from challenges.models import Job
from challenges.work.jobs import WORK_TASK
from heldout.accounts.throttle import WRONG_PER_ADDRESS
from tests.running_site import RunningSite, outcome, wait_for


@pytest.fixture
def deployment(server):
    return server


def get(server, path):
    """On a connection of its own, so that either web process may answer."""
    return httpx.get(f"{server.site.url}{path}", trust_env=False, verify=False, timeout=60)


def await_empty_broker(server):
    with server.redis.client() as redis:
        wait_for(lambda: not any(map(redis.llen, Job.Queue.values)))


def send_tasks(server, times):
    with Celery(broker=server.redis.url, set_as_current=False, fixups=[]) as app:
        for queue in Job.Queue.values * times:
            app.send_task(WORK_TASK, [queue], queue=queue)


def test_a_worker_is_killed_in_the_middle_of_a_job(server, room):
    with room.uploading():
        held = room.hold_pipeline()
        server.worker.kill()
        assert room.status(room.await_uploads()) == "queued"
        server.add_worker()
    assert room.check()[held] == 1


def test_a_task_is_delivered_twice(server, room):
    with room.uploading():
        held = room.hold_pipeline()
        server.add_worker()
        for _ in range(3):
            send_tasks(server, times=5)
            room.await_uploads()
        await_empty_broker(server)
        assert server.ask("tries", held) == 1
    finished = room.check()
    assert {finished[submission] for submission in room.accepted} == {1}


def test_a_stalled_worker_wakes_after_its_lease(server, room):
    with room.uploading():
        held, stalled = room.hold_pipeline(), server.worker
        stalled.process.send_signal(signal.SIGSTOP)
        room.release_pipelines()
        server.add_worker()
        assert outcome(room.instructor, held, pause=0.2)["status"] == "scored"
        stalled.process.send_signal(signal.SIGCONT)
        wait_for(lambda: f"Dropped the result of submission {held}:" in stalled.output)
    assert room.check()[held] == 1


def test_a_process_that_stalls_with_a_challenges_lock_loses_it(server, room):
    server.ask("stall_with_lock", room.slug)
    assert room.upload()
    assert room.slowest > 10  # so it did wait for the lock
    room.check()


def test_sigterm_lets_a_worker_finish_its_job(server, room):
    with room.uploading():
        held, worker = room.hold_pipeline(), server.worker
        worker.process.terminate()
        wait_for(lambda: "Stopping" in worker.output)
        room.release_pipelines()
        assert worker.process.wait(timeout=30) == 0
        assert room.status(held) == "scored"
        server.add_worker()
    room.check()


def test_sigterm_makes_a_worker_hand_back_what_takes_too_long(server, room):
    with room.uploading():
        held, worker = room.hold_pipeline(), server.worker
        worker.process.terminate()
        assert worker.process.wait(timeout=30) == 0
        assert server.ask("tries", held) == 0
        assert server.site.run("worker", "--check").returncode == 2
        server.add_worker()
    assert room.check()[held] == 1


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP], ids=["dies", "hangs"])
def test_redis_fails_and_comes_back_empty(server, room, fault):
    with room.uploading():
        room.hold_pipeline()
        room.slowest = 0
        server.redis.process.send_signal(fault)
        try:
            assert outcome(room.instructor, room.await_uploads())["status"] == "scored"
            assert room.board()["items"]
            assert get(server, f"/c/{room.slug}/leaderboard/").status_code == 200
            assert get(server, "/j/WRONG").status_code == 404  # it counts without Redis
            assert room.slowest < 5
        finally:
            server.redis.stop()
        server.redis.start()
        send_tasks(server, times=1)
        await_empty_broker(server)  # so the worker listens again
    room.check()


def test_postgresql_crashes_and_restarts(server, room):
    with room.uploading():
        room.hold_pipeline()
        server.postgres.stop()
        room.release_pipelines()
        assert get(server, "/healthz").status_code == 503
        room.await_refusals()
        server.postgres.start()
    room.check(refusals=[503])
    assert get(server, "/healthz").status_code == 200


def test_the_first_requests_after_a_quiet_restart_of_postgresql_are_answered(server, room):
    with ThreadPoolExecutor(30) as pool:  # fills the pools with connections that will be dead
        list(pool.map(lambda _: room.upload(), range(30)))
    server.postgres.stop()
    server.postgres.start()
    assert {get(server, "/healthz").status_code for _ in range(10)} == {200}
    room.check()


def test_every_web_process_shows_a_new_score_at_once(server, room):
    for teams, student in enumerate(room.students[:3], start=1):
        outcome(student, room.upload(student))
        with ThreadPoolExecutor(10) as pool:
            boards = pool.map(get, [server] * 20, [f"/api/v1{room.path}/leaderboard"] * 20)
        assert {board.json()["count"] for board in boards} == {teams}


def test_the_web_processes_count_wrong_codes_together(server):
    server.mend()
    server.site.stop()  # so that neither is still doing without Redis
    server.site.start()
    with server.redis.client() as redis:
        redis.flushall()
    most = WRONG_PER_ADDRESS["join_code"].most
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(get, [server] * (most + 20), ["/j/WRONG"] * (most + 20))
    assert sorted(answer.status_code for answer in answers) == [404] * most + [429] * 20


def test_a_worker_leaves_migrating_to_the_site(server, monkeypatch):
    server.mend()
    monkeypatch.setitem(server.site.environment, "DATABASE_URL", server.postgres.new_database())
    refused = server.site.run("worker")
    assert refused.returncode == 2
    assert "Start `heldout serve` of it first" in refused.stderr


@pytest.mark.parametrize("command", [["worker"], ["serve", "--processes", "2"]], ids=" ".join)
def test_several_processes_are_refused_without_redis(tmp_path, command):
    refused = RunningSite(tmp_path).run(*command)
    assert refused.returncode == 2
    assert "Set REDIS_URL" in refused.stderr
