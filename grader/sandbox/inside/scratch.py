"""Scratch folders: one for each fork server, and in it one for each job."""

import fcntl
import os
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

_PREFIX = "heldout-jobs-"


def claim(temporary: Path) -> Path:
    """A new folder, locked for as long as this process lives."""
    # It takes its real name only once it is locked, or another server could sweep it away.
    folder = Path(tempfile.mkdtemp(dir=temporary))
    _lock(folder)
    return folder.rename(folder.with_name(_PREFIX + folder.name))


def sweep(temporary: Path) -> None:
    """Remove the folders of servers that were killed."""
    for folder in temporary.glob(_PREFIX + "*"):
        with suppress(OSError):
            if folder.lstat().st_uid == os.getuid():
                os.close(_lock(folder))
                remove(folder)


def remove(folder: Path) -> None:
    try:
        folder.rmdir()
    except OSError:
        # rm copes with any depth, and keeps a job's file names out of this process's memory.
        # If it cannot start, the folder goes later, with the server's own.
        with suppress(OSError):
            subprocess.run(["rm", "-rf", folder], stderr=subprocess.DEVNULL, check=False)


def _lock(folder: Path) -> int:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor
