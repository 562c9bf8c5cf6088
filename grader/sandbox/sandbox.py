"""Hands out jobs, once it has proved that they are contained."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path

from grader.sandbox.check import find_problem
from grader.sandbox.forks import Fork, ForkServer
from grader.sandbox.job import Job
from grader.sandbox.limits import Limits, SandboxError


class Sandbox:
    """Threads may share one, and run jobs at the same time.

    A job cannot read this project's files, so `preload` must import every module of it that the
    job will need. `hidden` folders stay unreadable even if they lie among the libraries.

    A process that waits for its job calls `rehearse()` in each preloaded module that has one. A
    fork copies each page of memory that it touches, and a rehearsal pays for that in advance.
    """

    def __init__(self, preload: Sequence[str], hidden: Sequence[Path] = ()) -> None:
        self._preload = tuple(preload)
        self._hidden = tuple(path.resolve() for path in hidden)
        self._server: ForkServer | None = None
        self._server_lock = threading.Lock()
        self._checked = False
        self._problem: str | None = None
        self._check_lock = threading.Lock()
        self._thread = threading.local()

    def problem(self) -> str | None:
        """Why code cannot be run safely on this host, or None. The first call finds out."""
        with self._check_lock:
            if not self._checked:
                self._problem = find_problem(self._unchecked_job, self._hidden)
                self._checked = True
                if self._problem:
                    self.close()
            return self._problem

    def job(self, limits: Limits) -> AbstractContextManager[Job]:
        if problem := self.problem():
            raise SandboxError(problem)
        return self._unchecked_job(limits)

    @contextmanager
    def jobs_in_a_row(self) -> Iterator[None]:
        """Spares are made after the last of this thread's jobs, and so slow none of them."""
        self._thread.has_more_jobs = True
        try:
            yield
        finally:
            self._thread.has_more_jobs = False
            self._keep_spares()

    def close(self) -> None:
        """End the fork server and its jobs. A later job starts another."""
        with self._server_lock:
            if self._server:
                self._server.close()
            self._server = None

    @contextmanager
    def _unchecked_job(self, limits: Limits) -> Iterator[Job]:
        with closing(self._fork()) as fork:
            try:
                yield Job(fork, limits)
            finally:
                # Any sooner, and making a spare would compete with this job for a core.
                if not getattr(self._thread, "has_more_jobs", False):
                    self._keep_spares()

    def _keep_spares(self) -> None:
        with self._server_lock, suppress(OSError):
            if self._server:
                self._server.keep_spares()

    def _fork(self) -> Fork:
        with self._server_lock:
            if self._server and not self._server.is_usable():
                self._server.close()
                self._server = None
            try:
                self._server = self._server or ForkServer(self._preload, self._hidden)
                return self._server.take()
            except OSError as error:
                raise SandboxError(f"The sandbox could not start: {error}") from error
