"""A job's process: it shuts itself in, and then answers calls."""

import os
import pickle
import pkgutil
import platform
import resource
import select
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO, NoReturn

from grader.sandbox.confinement import kernel, seccomp
from grader.sandbox.confinement.landlock import FileRules
from grader.sandbox.limits import Limits
from grader.sandbox.replies import Reply, encode

_NICENESS = 5
_OPEN_FILES = 128

Rehearsal = Callable[[], object]


def live(
    server: int,
    pipes: Sequence[int],
    scratch: Path,
    rules: FileRules,
    rehearsals: Sequence[Rehearsal],
) -> NoReturn:
    requests, replies, output = pipes
    try:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(output, 1)
        os.dup2(output, 2)
        _step_back(server)
        _move_into(scratch)
        preloaded = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        kernel.drop_privileges()
        _close_all_but(requests, replies, *rules.enforce(scratch))
        kernel.install_filter(seccomp.program(platform.machine(), os.getpid()))
        _rehearse_while_idle(rehearsals, requests)
        # Held here, or an exception would close them before its message is written.
        channel = os.fdopen(requests, "rb"), os.fdopen(replies, "wb")
        _answer(*channel, preloaded)
    except MemoryError:
        os.write(2, b"MemoryError\n")  # a traceback would need memory
    except SystemExit as leaving:
        os._exit(leaving.code if isinstance(leaving.code, int) else 1)
    except BaseException as error:
        # No frames: they would show where the site is installed.
        os.write(2, "".join(traceback.format_exception_only(error)).encode(errors="replace"))
    finally:
        os._exit(1)


def _step_back(server: int) -> None:
    """Yield to the site for processor time and memory, and never outlive the server."""
    kernel.die_with_parent()
    if os.getppid() != server:
        sys.exit()
    os.nice(_NICENESS)
    Path("/proc/self/oom_score_adj").write_text("1000")
    for number in (signal.SIGTERM, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)


def _move_into(scratch: Path) -> None:
    os.chdir(scratch)
    os.utime(scratch, (0, 0))  # for `usage.has_made_files`
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(scratch)
    del os.environ["PYTHONPATH"], os.environ["LD_LIBRARY_PATH"], sys.argv[1:]
    sys.dont_write_bytecode = True


def _close_all_but(*kept: int) -> None:
    """The others include the server's socket and the other jobs' leases."""
    for below, above in pairwise([2, *sorted(kept), os.sysconf("SC_OPEN_MAX")]):
        os.closerange(below + 1, above)


def _rehearse_while_idle(rehearsals: Sequence[Rehearsal], requests: int) -> None:
    waiting = select.poll()
    waiting.register(requests, select.POLLIN)
    for rehearse in rehearsals:
        if not waiting.poll(0):
            rehearse()


def _answer(requests: BinaryIO, replies: BinaryIO, preloaded: int) -> NoReturn:
    # A spare waits here, with everything done that does not depend on its job.
    _set_limits(pickle.load(requests), preloaded)
    reply: Reply = {}
    while True:
        replies.write(encode(reply))
        replies.flush()
        function, kwargs = pickle.load(requests)
        reply = pkgutil.resolve_name(function)(**kwargs)
        _flush_output()


def _set_limits(limits: Limits, preloaded: int) -> None:
    for kind, wanted in {
        resource.RLIMIT_AS: preloaded + limits.memory,
        resource.RLIMIT_FSIZE: limits.disk,
        resource.RLIMIT_NOFILE: _OPEN_FILES,
        resource.RLIMIT_SIGPENDING: 0,
        resource.RLIMIT_MEMLOCK: 0,
        resource.RLIMIT_CORE: 1,  # unlike 0, this also stops a dump that is piped to a program
    }.items():
        _, most = resource.getrlimit(kind)
        limit = wanted if most == resource.RLIM_INFINITY else min(wanted, most)
        resource.setrlimit(kind, (limit, limit))


def _flush_output() -> None:
    kernel.libc.fflush(None)
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):  # the job's code may have put anything there
            stream.flush()
