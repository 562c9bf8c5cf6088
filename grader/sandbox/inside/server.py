"""The fork server: a warm interpreter that is copied for each job.

Every job starts with a copy of this memory, so nothing of any job may enter it. The server passes
on a job's pipes unread, and does not even collect its exit code.
"""

import gc
import importlib
import json
import os
import select
import signal
import socket
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from grader.sandbox.confinement import kernel, readable
from grader.sandbox.confinement.landlock import FileRules
from grader.sandbox.inside import child, scratch
from grader.sandbox.inside.child import Rehearsal

_PROBE = "grader.sandbox.inside.probe"


class Server:
    def __init__(
        self, site: socket.socket, folder: Path, rules: FileRules, rehearsals: Sequence[Rehearsal]
    ) -> None:
        self._site = site
        self._folder = folder
        self._rules = rules
        self._rehearsals = rehearsals
        self._jobs: dict[int, tuple[int, Path]] = {}
        """Each job's process and scratch folder, by its lease."""
        self._sockets = select.poll()
        self._sockets.register(site, select.POLLIN)

    def serve(self) -> None:
        """Until the site closes its socket, as it also does by dying."""
        while True:
            for ready, _ in self._sockets.poll():
                if ready in self._jobs:
                    self._end(ready)
                    continue
                _, descriptors, _, _ = socket.recv_fds(self._site, 16, 4)
                if not descriptors:
                    return
                self._fork(*descriptors)

    def close(self) -> None:
        for lease in list(self._jobs):
            self._end(lease)

    def _fork(self, lease: int, *pipes: int) -> None:
        server = os.getpid()
        try:
            folder = Path(tempfile.mkdtemp(dir=self._folder))
            pid = os.fork()
        except OSError as error:
            # A full disk or process table costs this job, and not those that are running.
            print(f"The sandbox could not fork: {error}", file=sys.stderr)
            os.close(lease)
        else:
            if pid == 0:
                child.live(server, pipes, folder, self._rules, self._rehearsals)
            self._jobs[lease] = pid, folder
            self._sockets.register(lease, select.POLLHUP)
            with suppress(ConnectionError):
                os.write(lease, json.dumps([pid, str(folder)]).encode())
        for pipe in pipes:
            os.close(pipe)

    def _end(self, lease: int) -> None:
        pid, folder = self._jobs.pop(lease)
        # The lease goes first: the site takes a death under an open lease for the job's own doing.
        self._sockets.unregister(lease)
        os.close(lease)
        os.kill(pid, signal.SIGKILL)
        kernel.libc.waitpid(pid, None, 0)
        scratch.remove(folder)


def main(preload: list[str], hidden: list[str], temporary: str) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if ignored, dead jobs would leave no exit code
    os.umask(0o077)
    modules = [importlib.import_module(name) for name in (_PROBE, *preload)]
    rehearsals = [module.rehearse for module in modules if hasattr(module, "rehearse")]
    scratch.sweep(Path(temporary))
    folder = scratch.claim(Path(temporary))
    try:
        rules = FileRules([*map(Path, hidden), folder], folder)
        libraries = readable.python_folders()
        sys.path[:] = [p for p in sys.path if any(map(Path(p).resolve().is_relative_to, libraries))]
        # A collection in a job would otherwise copy every page that holds an object.
        gc.collect()
        gc.freeze()
        server = Server(socket.socket(fileno=0), folder, rules, rehearsals)
        try:
            server.serve()
        finally:
            server.close()
    finally:
        scratch.remove(folder)


if __name__ == "__main__":
    main(*json.loads(sys.argv[1]))
