"""The calls that Python's standard library lacks."""

import ctypes
import os
import signal
import struct

libc = ctypes.CDLL(None, use_errno=True)

_PR_SET_PDEATHSIG = 1
_PR_SET_SECCOMP = 22
_PR_SET_NO_NEW_PRIVS = 38
_SECCOMP_MODE_FILTER = 2
_CAPABILITIES_VERSION_3 = 0x20080522
_NO_CAPABILITIES = bytes(24)

Argument = int | bytes | ctypes.Array[ctypes.c_char] | None


def call(function: str, *arguments: Argument) -> int:
    # ctypes would pass an int as 32 bits, and the kernel reads whole registers.
    widened = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result: int = libc[function](*widened)
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), function)
    return result


def die_with_parent() -> None:
    call("prctl", _PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def drop_privileges() -> None:
    """Give up every capability, for good.

    Root keeps its user id, since another user could not import from a Python under /root. All
    that the id still means is owning files, and Landlock and seccomp see to that for any user.
    """
    call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    call("capset", _this_process(), _NO_CAPABILITIES)


def has_capabilities() -> bool:
    held = ctypes.create_string_buffer(len(_NO_CAPABILITIES))
    call("capget", _this_process(), held)
    return held.raw != _NO_CAPABILITIES


def install_filter(instructions: list[bytes]) -> None:
    code = ctypes.create_string_buffer(b"".join(instructions))
    program = struct.pack("HP", len(instructions), ctypes.addressof(code))
    call("prctl", _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, program, 0, 0)


def _this_process() -> ctypes.Array[ctypes.c_char]:
    return ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITIES_VERSION_3, 0))
