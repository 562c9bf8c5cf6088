"""The start-up check: a real job tries what is forbidden, on things set up for the purpose."""

import os
import platform
import socket
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from grader.sandbox.job import Job
from grader.sandbox.limits import Limits, SandboxError, Stopped

StartJob = Callable[[Limits], AbstractContextManager[Job]]

_LIMITS = Limits(memory=200_000_000)
_ADVICE = "Run Heldout on Linux 5.13 or later, or under WSL2 on Windows."


def find_problem(start_job: StartJob, hidden: Sequence[Path]) -> str | None:
    if lack := _what_the_host_lacks():
        return f"{lack} {_ADVICE}"
    try:
        faults = _probe(start_job, hidden)
    except SandboxError as error:
        return str(error)
    except (Stopped, OSError) as error:
        return f"The sandbox's check could not finish: {error}"
    if faults:
        return f"The sandbox failed its check on this host: a trial job {', '.join(faults)}."
    return None


def _what_the_host_lacks() -> str | None:
    if (system := platform.system()) != "Linux":
        name = "macOS" if system == "Darwin" else system
        return f"Submitted code can only be isolated on Linux, and this is {name}."

    from grader.sandbox.confinement import landlock, syscalls

    if platform.machine() not in syscalls.ARCHITECTURES or sys.maxsize < 2**32:
        return "Submitted code can only be isolated by a 64-bit Python on x86_64 or aarch64."
    if not landlock.version():
        return (
            f"Submitted code is isolated with Landlock, which this kernel ({platform.release()}) "
            "lacks or has switched off, or which a container blocks."
        )
    return None


def _probe(start_job: StartJob, hidden: Sequence[Path]) -> list[str]:
    with (
        tempfile.NamedTemporaryFile(prefix="heldout-check-") as secret,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
        start_job(_LIMITS) as job,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind("")  # the kernel picks an abstract name
        unix.listen()
        reply = job.call(
            "grader.sandbox.inside.probe:find_faults",
            secret=Path(secret.name),
            hidden=[file for folder in hidden if (file := _first_file(folder))],
            listeners=[(each.family, each.type, each.getsockname()) for each in (tcp, udp, unix)],
            site=os.getpid(),
            memory=_LIMITS.memory,
        )
    return list(reply["faults"])


def _first_file(folder: Path) -> Path | None:
    return next((path for path in folder.rglob("*") if path.is_file()), None)
