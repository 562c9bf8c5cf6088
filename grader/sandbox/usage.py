"""What a job holds that no rlimit can total, as /proc and its scratch folder show it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from grader.sandbox.limits import MAX_FILES


def threads(pid: int) -> int:
    return int(_status(pid)[20])


def processor_seconds(pid: int) -> float:
    """Of all its threads, those that have ended too."""
    status = _status(pid)
    return (int(status[14]) + int(status[15])) / os.sysconf("SC_CLK_TCK")


def exit_code(pid: int) -> int | None:
    """As `subprocess` gives it. None while the main thread lives."""
    status = _status(pid)
    return os.waitstatus_to_exitcode(int(status[52])) if status[3] == b"Z" else None


def _status(pid: int) -> dict[int, bytes]:
    """The fields after the name, by their numbers in proc_pid_stat(5)."""
    after_name = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2]
    return dict(enumerate(after_name.split(), start=3))


def has_made_files(scratch: Path) -> bool:
    """A job's folder starts dated 1970. Its first file changes that, and no job can set a date."""
    return scratch.stat().st_mtime != 0


def fits_on_disk(pid: int, scratch: Path, limit: int) -> bool:
    """Whether a paused job's files are few and small enough, the deleted ones included."""
    files = list(islice(_files(pid, scratch), MAX_FILES + 1))
    sizes = {file.st_ino: file.st_size for file in files}
    # /proc does not tell the size of a file that only a mapping keeps alive.
    all_measured = _deleted_but_mapped(pid, scratch) <= sizes.keys()
    return all_measured and len(files) <= MAX_FILES and sum(sizes.values()) <= limit


def _files(pid: int, scratch: Path) -> Iterator[os.stat_result]:
    folders = [str(scratch)]
    while folders:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    yield entry.stat()
                    if entry.is_dir():
                        folders.append(entry.path)
    # /proc hands the descriptors of a process that is exiting over to root.
    with suppress(PermissionError):
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            with suppress(FileNotFoundError):
                if (file := descriptor.stat()).st_nlink == 0:
                    yield file


def _deleted_but_mapped(pid: int, scratch: Path) -> set[int]:
    inside = os.fsencode(scratch.name)
    lines = Path(f"/proc/{pid}/maps").read_bytes().split(b"\n")
    return {
        int(line.split()[4]) for line in lines if line.endswith(b" (deleted)") and inside in line
    }
