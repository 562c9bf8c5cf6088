"""The web server. granian runs the site in child processes."""

import multiprocessing
import os
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from wsgiref.types import WSGIApplication

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from challenges.outages import drop_dead_connections
from heldout.turns import taking_turns

# Many more at work would starve each other of SQLite's write lock.
WORKING_REQUESTS = 8
# An upload holds a thread until its last byte has come, however poor the connection.
THREADS = 96
STOP_SECONDS = 5


def claim_address(host: str, port: int) -> str:
    """The numeric address of `host`, or an OSError. granian would share a busy port in silence."""
    family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    with socket.create_server(address[:2], family=family) as probe:
        return str(probe.getsockname()[0])


def local_address(address: str) -> str:
    """Where this machine finds a site that listens on `address`."""
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)


def run(address: str, port: int, processes: int, when_ready: Callable[[], None]) -> None:
    threading.Thread(target=_await_port, args=(address, port, when_ready), daemon=True).start()
    Granian(
        "heldout.server:application",
        factory=True,
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        workers=processes,
        blocking_threads=THREADS,
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=STOP_SECONDS,
        log_level=LogLevels.error,
    ).serve()


def application() -> WSGIApplication:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    site = get_wsgi_application()
    threading.Thread(target=drop_dead_connections, daemon=True).start()
    if not settings.REDIS_URL:
        _work_here()
    return taking_turns(site, WORKING_REQUESTS)


def _work_here() -> None:
    from challenges.models import Worker
    from challenges.work.jobs import release_leases
    from heldout.workers import start_workers, stop_workers

    # This is the site's only worker, so any other has died.
    release_leases()
    Worker.objects.all().delete()
    start_workers()
    # granian has no hook in this process, and `atexit` comes only after Python has waited for jobs.
    threading._register_atexit(stop_workers, STOP_SECONDS / 2)  # type: ignore[attr-defined]


def _end_with_parent() -> None:
    """Otherwise a killed `heldout serve` would leave this process behind, holding the port."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _await_port(address: str, port: int, when_ready: Callable[[], None]) -> None:
    while True:
        with suppress(OSError), socket.create_connection((local_address(address), port), timeout=1):
            break
        time.sleep(0.02)
    when_ready()
