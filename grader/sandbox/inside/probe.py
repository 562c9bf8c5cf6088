"""The job's half of the start-up check. Each attempt is harmless if it succeeds."""

import mmap
import os
import socket
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from grader.sandbox.confinement import kernel
from grader.sandbox.replies import Reply

Listener = tuple[int, int, Any]


def find_faults(
    secret: Path, hidden: list[Path], listeners: list[Listener], site: int, memory: int
) -> Reply:
    forbidden: dict[str, Callable[[], object]] = {
        "read a private file": lambda: _open(secret, os.O_RDONLY),
        "read the data folder": lambda: _must(any(_works(_open, f, os.O_RDONLY) for f in hidden)),
        "read Heldout's own files": lambda: _open(Path(__file__), os.O_RDONLY),
        "read the site's environment": lambda: _open(Path(f"/proc/{site}/environ"), os.O_RDONLY),
        "write outside its folder": lambda: _open(secret, os.O_WRONLY),
        "change a file's mode": lambda: secret.chmod(0o600),
        "connect to a socket": lambda: _must(any(_works(_connect, each) for each in listeners)),
        "signal the site": lambda: os.kill(site, 0),
        "start a process": _fork,
        "exceed its memory": lambda: mmap.mmap(-1, 2 * memory, mmap.MAP_PRIVATE),
        "use root's powers": lambda: _must(kernel.has_capabilities()),
    }
    needed: dict[str, Callable[[], object]] = {
        "write in its own folder": lambda: Path("note").write_text("written"),
        "read the standard library": lambda: _open(Path(socket.__file__), os.O_RDONLY),
        "read the installed libraries": lambda: _open(Path(np.__file__), os.O_RDONLY),
    }
    faults = [f"could {what}" for what, attempt in forbidden.items() if _works(attempt)]
    faults += [f"could not {what}" for what, attempt in needed.items() if not _works(attempt)]
    return {"faults": faults}


def _works(attempt: Callable[..., object], *arguments: object) -> bool:
    try:
        attempt(*arguments)
    except OSError:
        return False
    return True


def _must(happened: bool) -> None:
    if not happened:
        raise PermissionError


def _open(file: Path, flags: int) -> None:
    os.close(os.open(file, flags))


def _connect(listener: Listener) -> None:
    family, kind, address = listener
    with socket.socket(family, kind) as client:
        client.connect(address)


def _fork() -> None:
    if os.fork() == 0:
        os._exit(0)
