"""The site's side of one job: it sends calls, and watches the limits while it waits."""

import os
import pickle
import re
import select
import signal
import time
from collections.abc import Callable
from contextlib import suppress

from grader.sandbox import replies, usage
from grader.sandbox.forks import PATIENCE, Fork
from grader.sandbox.limits import MAX_THREADS, Limits, SandboxError, Stop, Stopped

_INSPECT_EVERY = 0.05
_SHORTEST_DEBT = 0.1  # more than a job's start takes, so that one thread is never paused
_TIME_TO_EXIT = 0.5
_CHUNK = 1 << 20

# Native code that cannot allocate says so in its own words, and then exits or aborts.
_OUT_OF_MEMORY = re.compile(
    rb"MemoryError|bad_alloc|out of memory|memory allocation|cannot allocate memory"
    rb"|failed to map segment|can't start new thread|thread creation failed",
    re.IGNORECASE,
)
_LAST_WORDS = 500


class Job:
    """Made by `Sandbox.job`, for one thread."""

    def __init__(self, fork: Fork, limits: Limits) -> None:
        self.meanwhile: Callable[[], None] = lambda: None
        """Called again and again during a call. By raising, it ends the job."""
        self._fork = fork
        self._limits = limits
        self._printed = bytearray()
        self._stopped: Stopped | None = None
        self._processor_seconds = self._paid_until = 0.0
        self._deadline = time.monotonic() + PATIENCE
        try:
            fork.wait_until_forked()
            self._exchange(limits)
        except (Stopped, OSError) as error:
            # Only the site's own code has run so far.
            reason = self.output.strip().rpartition("\n")[2] or error
            raise SandboxError(f"The sandbox could not start a job: {reason}") from error
        self._deadline = self._time_limit = time.monotonic() + limits.seconds

    @property
    def output(self) -> str:
        return replies.storable(self._printed[: self._limits.output].decode(errors="replace"))

    def allow(self, seconds: float) -> None:
        """Stop the job after this long from now, or at its time limit if that comes first."""
        self._deadline = min(self._time_limit, time.monotonic() + seconds)

    def call(self, function: str, /, **kwargs: object) -> replies.Reply:
        """Call `package.module:function` in the job. Once stopped, a job stays so."""
        if self._stopped:
            raise self._stopped
        try:
            return self._exchange((function, kwargs))
        except Stopped as stopped:
            self._fork.send_signal(signal.SIGKILL)
            if self._fork.is_orphan():
                raise SandboxError("The sandbox's fork server stopped during a job.") from stopped
            self._stopped = stopped
            raise

    def _exchange(self, request: object) -> replies.Reply:
        message = pickle.dumps(request, pickle.HIGHEST_PROTOCOL)
        self._fork.send_signal(signal.SIGCONT)
        try:
            received = self._transfer(memoryview(message))
            # Nobody watches between calls, so the job's threads must not run then.
            self._fork.send_signal(signal.SIGSTOP)
            self._read_output()
            self._inspect()
            return replies.decode(received)
        except replies.BadReply as error:
            raise Stopped(Stop.CRASH, str(error)) from error

    def _transfer(self, unsent: memoryview) -> bytearray:
        fork = self._fork
        pipes = select.poll()
        pipes.register(fork.requests, select.POLLOUT)
        pipes.register(fork.replies, select.POLLIN)
        pipes.register(fork.output, select.POLLIN)
        received = bytearray()
        inspected = time.monotonic()
        while unsent or not replies.is_complete(received):
            for pipe, event in pipes.poll(_INSPECT_EVERY * 1000):
                if pipe == fork.output:
                    self._read_output()
                    if event & select.POLLHUP:
                        pipes.unregister(pipe)
                elif pipe == fork.requests:
                    try:
                        unsent = unsent[os.write(pipe, unsent[:_CHUNK]) :]
                    except BrokenPipeError, BlockingIOError:
                        raise self._cause_of_death() from None
                    if not unsent:
                        pipes.unregister(pipe)
                elif chunk := _read(pipe):
                    received += chunk
                    if replies.is_complete(received) and unsent:
                        raise replies.BadReply("it replied before it was asked")
                else:
                    raise self._cause_of_death()
            if time.monotonic() > self._deadline:
                raise Stopped(Stop.TIME)
            if time.monotonic() > inspected + _INSPECT_EVERY:
                self.meanwhile()
                self._inspect()
                too_fast = self._outruns_one_core(since=inspected)
                fork.send_signal(signal.SIGSTOP if too_fast else signal.SIGCONT)
                inspected = time.monotonic()
        return received

    def _outruns_one_core(self, since: float) -> bool:
        """Busy threads would crowd out the site and other jobs, so a job waits off their time."""
        with suppress(FileNotFoundError, ProcessLookupError):  # an orphan
            used = usage.processor_seconds(self._fork.pid)
            self._paid_until = max(self._paid_until, since) + used - self._processor_seconds
            self._processor_seconds = used
        return self._paid_until > time.monotonic() + _SHORTEST_DEBT

    def _read_output(self) -> None:
        self._printed += _read(self._fork.output)  # a chunk is more than a pipe holds
        if len(self._printed) > self._limits.output:
            raise Stopped(Stop.OUTPUT)

    def _inspect(self) -> None:
        """Enforce the limits that the kernel cannot. This may leave the job paused."""
        pid, scratch = self._fork.pid, self._fork.scratch
        # With its main thread gone, /proc shows nothing of what a job's other threads hold.
        if self._exit_code() is not None:
            raise self._cause_of_death()
        try:
            if usage.threads(pid) > MAX_THREADS:
                raise Stopped(Stop.MEMORY, f"it started more than {MAX_THREADS} threads")
            if usage.has_made_files(scratch):
                self._fork.send_signal(signal.SIGSTOP)  # or it could move files ahead of the count
                if not usage.fits_on_disk(pid, scratch, self._limits.disk):
                    raise Stopped(Stop.DISK)
        except OSError as error:
            raise Stopped(Stop.DISK, "its files could not be measured") from error

    def _exit_code(self) -> int | None:
        try:
            return usage.exit_code(self._fork.pid)
        except FileNotFoundError, ProcessLookupError:
            return -signal.SIGKILL  # an orphan, which `call` tells apart

    def _cause_of_death(self) -> Stopped:
        # A process closes its pipes a moment before it has an exit code. If it only closed them,
        # it must not run on unwatched.
        self._fork.send_signal(signal.SIGSTOP)
        give_up = time.monotonic() + _TIME_TO_EXIT
        while (code := self._exit_code()) is None and time.monotonic() < give_up:
            time.sleep(0.001)
        self._read_output()
        if code is None:
            return Stopped(Stop.CRASH, "it closed its channel to the site")
        if code == -signal.SIGXFSZ:
            return Stopped(Stop.DISK)
        # Nobody here has sent SIGKILL yet, which leaves the kernel, short of memory.
        if code == -signal.SIGKILL or _OUT_OF_MEMORY.search(self._printed[-_LAST_WORDS:]):
            return Stopped(Stop.MEMORY)
        if code < 0:
            return Stopped(Stop.CRASH, f"it was ended by a signal ({signal.strsignal(-code)})")
        return Stopped(Stop.CRASH, f"it exited with code {code}")


def _read(pipe: int) -> bytes:
    with suppress(BlockingIOError):
        return os.read(pipe, _CHUNK)
    return b""
