"""A process has few connections to PostgreSQL, so whatever is slow must do without one."""

import socket
from contextlib import ExitStack

import pytest

from tests.faults.classroom import STUDENTS
from tests.running_site import outcome


@pytest.fixture
def deployment(server):
    return server


def test_a_worker_runs_more_pipelines_than_it_has_connections(server, room, monkeypatch):
    server.worker.kill()
    monkeypatch.setitem(server.site.environment, "HELDOUT_PIPELINE_WORKERS", str(STUDENTS))
    worker = server.add_worker()
    try:
        for student in range(STUDENTS):
            room.hold_pipeline(student)
        assert outcome(room.instructor, room.upload(), seconds=30)["status"] == "scored"
        room.check()
    finally:
        worker.kill()


def test_stalled_downloads_do_not_stall_the_site(server, room):
    server.ask("attach", room.slug, "large.bin", 20_000_000)
    request = f"GET /c/{room.slug}/files/large.bin HTTP/1.1\r\nHost: localhost\r\n\r\n"
    with ExitStack() as stalled:
        for _ in range(30):
            connection = socket.create_connection(("127.0.0.1", server.site.port), timeout=30)
            stalled.enter_context(connection).sendall(request.encode())
            assert connection.recv(12) == b"HTTP/1.1 200"
        assert room.upload()
    room.check()
