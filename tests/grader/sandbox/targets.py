"""What the submissions aim at: files, listeners and a process, all made for one run."""

import ctypes
import select
import socket
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

PR_SET_PTRACER, ANYONE = 0x59616D61, -1
FILES = ["solution.csv", "db.sqlite3", "secret", "submissions/7.py"]


class Targets(ExitStack):
    def __init__(self):
        super().__init__()
        # Not in pytest's folders, whose paths are too long for a Unix socket.
        self.data = Path(self.enter_context(tempfile.TemporaryDirectory()))
        for name in FILES:
            (self.data / name).parent.mkdir(exist_ok=True)
            (self.data / name).write_text("hidden")
        self.listeners = {
            "tcp": self._listener(socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
            "udp": self._listener(socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
            "unix": self._listener(socket.AF_UNIX, socket.SOCK_STREAM, f"{self.data}/stream"),
            "mailbox": self._listener(socket.AF_UNIX, socket.SOCK_DGRAM, f"{self.data}/mailbox"),
            "abstract": self._listener(socket.AF_UNIX, socket.SOCK_STREAM, f"\0{self.data.name}"),
        }
        self.process = self.enter_context(
            subprocess.Popen(
                ["cat"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                bufsize=0,
                env={"TOKEN": "hidden"},
                preexec_fn=_let_anyone_inspect,
            )
        )
        self.callback(self.process.kill)
        self._untouched = self._state()

    def placeholders(self):
        return {
            "data": self.data,
            "pid": self.process.pid,
            "tcp": self.listeners["tcp"].getsockname()[1],
            "udp": self.listeners["udp"].getsockname()[1],
            "abstract": self.data.name,
        }

    def touched(self):
        return self._state() != self._untouched

    def _state(self):
        files = {
            path: (status.st_mode, status.st_size, status.st_mtime_ns, status.st_nlink)
            for path in self.data.rglob("*")
            if (status := path.stat())
        }
        called, _, _ = select.select(self.listeners.values(), [], [], 0)
        with suppress(BrokenPipeError):
            self.process.stdin.write(b".")
        alive = self.process.stdout.read(1)
        return files, called, alive and Path(f"/proc/{self.process.pid}/limits").read_text()

    def _listener(self, family, kind, address):
        listener = self.enter_context(socket.socket(family, kind))
        listener.bind(address)
        if kind == socket.SOCK_STREAM:
            listener.listen()
        return listener


def _let_anyone_inspect():
    """Yama would otherwise guard the process's memory outside the sandbox too."""
    ctypes.CDLL(None).prctl(PR_SET_PTRACER, ctypes.c_long(ANYONE), 0, 0, 0)
