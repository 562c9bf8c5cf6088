"""Keep a forgotten print from costing a case: the sandbox stops a job that prints too much."""

import io
import os
import sys
from collections.abc import Buffer

_CUT = b"\n[The rest of the output is left out.]\n"


class _Limited(io.RawIOBase):
    def __init__(self, room: int) -> None:
        self._room = room

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Buffer, /) -> int:
        text = bytes(data)
        if self._room >= 0:
            os.write(1, text if len(text) <= self._room else text[: self._room] + _CUT)
            self._room -= len(text)
        return len(text)


def limit_output(room: int) -> None:
    stream = io.TextIOWrapper(_Limited(room), "utf-8", "backslashreplace", write_through=True)  # type: ignore[type-var]
    sys.stdout = sys.stderr = stream


def discard_output() -> None:
    """That of native code too."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    limit_output(-1)
