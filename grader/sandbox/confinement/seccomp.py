"""seccomp: the system calls that a job may make. Any other fails with an error."""

import errno
import fcntl
import mmap
import os
import stat
import struct
import termios
from collections.abc import Sequence
from dataclasses import dataclass

from grader.sandbox.confinement import syscalls


@dataclass(frozen=True)
class Argument:
    """A condition on one argument: under the mask, its low 32 bits are one of the values."""

    index: int
    values: Sequence[int]
    mask: int = 0xFFFFFFFF


# CLONE_VM, _FS, _FILES, _SIGHAND and _THREAD: the site sees what such a thread holds.
_THREAD = 0x100 | 0x200 | 0x400 | 0x800 | 0x10000
# CLONE_SYSVSEM, _SETTLS, _PARENT_SETTID, _CHILD_CLEARTID and _DETACHED, as C libraries add them.
_THREAD_OPTIONS = 0x40000 | 0x80000 | 0x100000 | 0x200000 | 0x400000

# Landlock checks neither O_TRUNC without writing, before Linux 6.2, nor the access mode 3.
_OPEN_MODES = (os.O_RDONLY, *(m | t for m in (os.O_WRONLY, os.O_RDWR) for t in (0, os.O_TRUNC)))
# O_TMPFILE would make a file without changing its folder's date, which the site goes by.
_OPEN_MASK = os.O_ACCMODE | os.O_TRUNC | (os.O_TMPFILE & ~os.O_DIRECTORY)


def _conditions(pid: int) -> dict[str, Argument]:
    shared, anonymous = mmap.MAP_SHARED, mmap.MAP_ANONYMOUS
    descriptor_flags = (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL)
    terminal_queries = (termios.TCGETS, termios.TIOCGWINSZ)
    return {
        "clone": Argument(0, [_THREAD], mask=0xFFFFFFFF & ~_THREAD_OPTIONS),
        "kill": Argument(0, [pid]),
        "tgkill": Argument(0, [pid]),
        "prlimit64": Argument(0, [0]),
        "open": Argument(1, _OPEN_MODES, _OPEN_MASK),
        "openat": Argument(2, _OPEN_MODES, _OPEN_MASK),
        # The site must be able to measure and remove every folder.
        "mkdir": Argument(1, [stat.S_IRWXU], mask=stat.S_IRWXU),
        "mkdirat": Argument(2, [stat.S_IRWXU], mask=stat.S_IRWXU),
        "umask": Argument(0, [0], mask=stat.S_IRWXU),
        # Shared memory stays allocated when most of it is unmapped, and so escapes RLIMIT_AS.
        "mmap": Argument(3, [0, shared, anonymous], mask=shared | anonymous),
        # Other commands send signals, lock other people's files, grow pipes or reserve disk.
        "fcntl": Argument(1, [fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, *descriptor_flags]),
        "ioctl": Argument(
            1, [termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO, *terminal_queries]
        ),
    }


# Classic BPF, from linux/bpf_common.h, on the struct seccomp_data of linux/seccomp.h.
_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER_AT, _ARCHITECTURE_AT, _ARGUMENTS_AT = 0, 4, 16


def _step(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_true, skip_if_false, value)


_ALLOW = _step(_RETURN, 0x7FFF0000)
_KILL = _step(_RETURN, 0x80000000)
_REFUSE = _step(_RETURN, 0x00050000 | errno.EPERM)
_UNKNOWN = _step(_RETURN, 0x00050000 | errno.ENOSYS)


def program(machine: str, pid: int) -> list[bytes]:
    steps = [
        # Another architecture's calls, such as 32-bit ones, have other numbers.
        _step(_LOAD, _ARCHITECTURE_AT),
        _step(_IF_EQUAL, syscalls.ARCHITECTURES[machine], skip_if_true=1),
        _KILL,
        _step(_LOAD, _NUMBER_AT),
    ]
    conditions = _conditions(pid)
    for name, number in syscalls.numbers(machine).items():
        verdict = _allow_if(conditions[name]) if name in conditions else [_ALLOW]
        steps += [_step(_IF_EQUAL, number, skip_if_false=len(verdict)), *verdict]
    # On ENOSYS a C library tries the older call: clone, whose flags a filter can see, for clone3.
    return [*steps, _step(_IF_AT_LEAST, syscalls.FIRST_RECENT, skip_if_true=1), _REFUSE, _UNKNOWN]


def _allow_if(argument: Argument) -> list[bytes]:
    steps = [_step(_LOAD, _ARGUMENTS_AT + 8 * argument.index), _step(_AND, argument.mask)]
    for value in argument.values:
        steps += [_step(_IF_EQUAL, value, skip_if_false=1), _ALLOW]
    return [*steps, _REFUSE]
