"""The site's hold on the fork server, and on the processes that it forks."""

import json
import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from grader.sandbox.limits import SandboxError

PATIENCE = 120
"""Seconds to wait for the fork server, whose first imports may come from a cold disk."""

_SPARES = 2  # an exercise takes two jobs in a row

_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONUNBUFFERED": "1",
    "JOBLIB_MULTIPROCESSING": "0",  # n_jobs=-1 then means one
    "OMP_NUM_THREADS": "1",  # OpenBLAS, MKL and Arrow follow it too
    "MPLBACKEND": "agg",
    # These allocators reserve address space that they never use, and the memory limit counts it.
    "MALLOC_ARENA_MAX": "1",
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "JE_ARROW_MALLOC_CONF": "background_thread:false",  # a thread would not survive the fork
}


class Fork:
    """One process for one job. It keeps its id, even when dead, until the lease is closed."""

    pid: int
    scratch: Path

    def __init__(self, server: socket.socket) -> None:
        self._lease, lease = socket.socketpair(type=socket.SOCK_SEQPACKET)
        requests, self.requests = os.pipe()
        self.replies, replies = os.pipe()
        self.output, output = os.pipe()
        # If the server is dead, `wait_until_forked` says so.
        with lease, suppress(ConnectionError):
            socket.send_fds(server, [b"fork"], [lease.fileno(), requests, replies, output])
        for theirs in (requests, replies, output):
            os.close(theirs)
        for ours in (self.requests, self.replies, self.output):
            os.set_blocking(ours, False)

    def wait_until_forked(self) -> None:
        self._lease.settimeout(PATIENCE)
        message = self._lease.recv(8192)
        if not message:
            raise SandboxError("The sandbox's fork server gave no process. See the site's log.")
        self.pid, scratch = json.loads(message)
        self.scratch = Path(scratch)

    def is_orphan(self) -> bool:
        lease = select.poll()
        lease.register(self._lease, select.POLLHUP)
        return bool(lease.poll(0))

    def send_signal(self, number: signal.Signals) -> None:
        # An orphan has been killed with its server, and its id may be someone else's by now.
        if not self.is_orphan():
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def close(self) -> None:
        """The server then ends the process and removes its scratch folder."""
        self._lease.close()
        for ours in (self.requests, self.replies, self.output):
            os.close(ours)


class ForkServer:
    def __init__(self, preload: Sequence[str], hidden: Sequence[Path]) -> None:
        self._owner = os.getpid()
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        settings = [list(preload), [str(path) for path in hidden], tempfile.gettempdir()]
        environment = _ENVIRONMENT | {
            "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
            "LD_LIBRARY_PATH": os.environ.get("LD_LIBRARY_PATH", ""),  # some Pythons need it
        }
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "grader.sandbox.inside.server", json.dumps(settings)],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                cwd="/",
                env=environment,
                process_group=0,  # Ctrl-C is for the site, which then closes the socket
            )
        self._spares: list[Fork] = []

    def is_usable(self) -> bool:
        # A forked copy of the site must not take the same spare as the original.
        return self._owner == os.getpid() and self._process.poll() is None

    def take(self) -> Fork:
        return self._spares.pop(0) if self._spares else Fork(self._socket)

    def keep_spares(self) -> None:
        """So that the next jobs' processes are forked while nobody waits for them."""
        while len(self._spares) < _SPARES:
            self._spares.append(Fork(self._socket))

    def close(self) -> None:
        if self.is_usable():
            self._process.terminate()
            # Python drops a signal's exception if it comes up in one of the hooks around a fork.
            self._socket.shutdown(socket.SHUT_RDWR)
            self._process.wait()
        for spare in self._spares:
            spare.close()
        self._socket.close()
