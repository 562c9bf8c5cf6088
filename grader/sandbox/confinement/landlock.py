"""Landlock: a job reads libraries, writes in its scratch folder, and opens nothing else.

Only rights of Landlock's first version (Linux 5.13) are relied on. What later versions add, such as
truncation, sockets and signals, seccomp refuses on every kernel.
"""

import os
import stat
import struct
from collections.abc import Iterable, Sequence
from enum import IntFlag, auto
from pathlib import Path

from grader.sandbox.confinement import kernel, readable

# The same on x86_64 and aarch64.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = 1
_PATH_BENEATH = 1


class Right(IntFlag):
    """In the order of linux/landlock.h."""

    EXECUTE = auto()
    WRITE_FILE = auto()
    READ_FILE = auto()
    READ_DIR = auto()
    REMOVE_DIR = auto()
    REMOVE_FILE = auto()
    MAKE_CHAR = auto()
    MAKE_DIR = auto()
    MAKE_REG = auto()
    MAKE_SOCK = auto()
    MAKE_FIFO = auto()
    MAKE_BLOCK = auto()
    MAKE_SYM = auto()


_EVERYTHING = ~Right(0)
_READ = Right.READ_FILE | Right.READ_DIR
_ON_A_FILE = Right.READ_FILE | Right.WRITE_FILE
_WORK = _READ | _ON_A_FILE | Right.MAKE_REG | Right.MAKE_DIR | Right.REMOVE_FILE | Right.REMOVE_DIR


def version() -> int:
    """Of the kernel's Landlock, or 0 without it."""
    try:
        return kernel.call("syscall", _CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return 0


class FileRules:
    """Two rule sets, and a job gets only what both allow.

    One picks the readable files out of the libraries. It has thousands of rules, so it is built
    once, and admits every job's scratch folder and all of /proc. The other is short, and admits
    only the job's own.
    """

    def __init__(self, hidden: Sequence[Path], scratch_folders: Path) -> None:
        self._roots = readable.roots()
        self._libraries = _new_ruleset(scratch_folders)
        _allow(self._libraries, Right.READ_DIR, readable.python_folders())
        _allow(self._libraries, Right.READ_FILE, readable.files_and_folders(hidden))
        _allow(self._libraries, Right.READ_FILE, ["/proc"])

    def enforce(self, scratch: Path) -> list[int]:
        """Returns descriptors to keep: /proc forgets a file nobody holds, and its rule with it."""
        held = [os.open(path, os.O_PATH) for path in readable.PROC_FILES if Path(path).exists()]
        own = _new_ruleset(scratch)
        _allow(own, _READ, [*self._roots, *readable.PROC_FILES])
        for ruleset in (own, self._libraries):
            kernel.call("syscall", _RESTRICT_SELF, ruleset, 0)
        return held


def _new_ruleset(scratch: Path) -> int:
    handled = struct.pack("Q", _EVERYTHING)
    ruleset = kernel.call("syscall", _CREATE_RULESET, handled, len(handled), 0)
    _allow(ruleset, _WORK, [scratch, os.devnull])
    return ruleset


def _allow(ruleset: int, rights: Right, paths: Iterable[Path | str]) -> None:
    for path in paths:
        try:
            descriptor = os.open(path, os.O_PATH)
        except OSError:
            continue  # what is missing or out of reach needs no rule
        is_folder = stat.S_ISDIR(os.fstat(descriptor).st_mode)
        rule = struct.pack("=Qi", rights if is_folder else rights & _ON_A_FILE, descriptor)
        kernel.call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
        os.close(descriptor)
