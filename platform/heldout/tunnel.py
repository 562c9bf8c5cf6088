"""A Cloudflare quick tunnel, which gives the site a public https address with no account."""

import re
import shutil
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from heldout import tether

# cloudflared itself gives up on its request after 15 seconds.
SECONDS_FOR_ADDRESS = 30.0
SECONDS_TO_CONNECT = 30.0

# Its errors name api.trycloudflare.com, where it asks for an address.
_ADDRESS = re.compile(r"https://(?!api\.)[a-z0-9-]+\.trycloudflare\.com")
_CONNECTED = "Registered tunnel connection"
_REMEDY = "Check the internet connection, or use --host 0.0.0.0 in place of --share."


class TunnelError(Exception):
    pass


@contextmanager
def quick_tunnel(local_url: str, warn: Callable[[str], None]) -> Iterator[str]:
    """The public address of `local_url`, for as long as the block runs."""
    program = shutil.which("cloudflared")
    if not program:
        raise TunnelError(
            "--share needs cloudflared, which is not on the PATH. Install it from "
            "https://github.com/cloudflare/cloudflared, or use --host 0.0.0.0 in place of --share."
        )
    tunnel = _Tunnel([program, "tunnel", "--no-autoupdate", "--url", local_url], warn)
    try:
        yield tunnel.await_address()
    finally:
        tunnel.close()


class _Tunnel:
    def __init__(self, command: list[str], warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._address = ""
        self._closing = False
        self._last_lines: deque[str] = deque(maxlen=5)
        self._answered = threading.Event()
        self._unconnected = threading.Timer(SECONDS_TO_CONNECT, self._warn_unconnected)
        self._process = subprocess.Popen(
            [sys.executable, "-I", tether.__file__, *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            # Ctrl+C would otherwise stop it before the site, which would look like a fault.
            start_new_session=True,
        )
        threading.Thread(target=self._follow, daemon=True).start()

    def await_address(self) -> str:
        if not self._answered.wait(SECONDS_FOR_ADDRESS):
            cause = f"cloudflared gave no address in {SECONDS_FOR_ADDRESS:g} seconds."
            raise TunnelError(self._quoting(f"{cause} {_REMEDY}"))
        if not self._address:
            raise TunnelError(self._quoting(f"cloudflared could not open a tunnel. {_REMEDY}"))
        self._unconnected.start()
        return self._address

    def close(self) -> None:
        self._closing = True
        self._unconnected.cancel()
        assert self._process.stdin
        self._process.stdin.close()
        self._process.wait()

    def _follow(self) -> None:
        """Reads to the end, since a full pipe would stall cloudflared."""
        assert self._process.stdout
        with self._process.stdout as output:
            for line in output:
                self._last_lines.append(line.strip())
                if not self._address and (found := _ADDRESS.search(line)):
                    self._address = found[0]
                    self._answered.set()
                if _CONNECTED in line:
                    self._unconnected.cancel()
        self._answered.set()
        self._unconnected.cancel()
        if self._address and not self._closing:
            cause = f"cloudflared has stopped, so {self._address} no longer works."
            self._warn(self._quoting(f"{cause} Restart the site for a new address."))

    def _warn_unconnected(self) -> None:
        self._warn(
            self._quoting(
                f"cloudflared has not connected yet, so {self._address} may not work. This network "
                "may block its port, 7844. Try another network, or --host 0.0.0.0."
            )
        )

    def _quoting(self, message: str) -> str:
        said = "\n  ".join(self._last_lines.copy())
        return f"{message} It last said:\n  {said}" if said else message
