"""A script that runs a command until its own standard input closes.

However the process that holds the other end dies, even by SIGKILL, the command ends with it.
"""

import ctypes
import os
import signal
import subprocess
import sys
import threading

_PR_SET_PDEATHSIG = 1


def main() -> None:
    command = subprocess.Popen(
        sys.argv[1:],
        stdin=subprocess.DEVNULL,
        preexec_fn=_die_with_parent if sys.platform == "linux" else None,
    )

    def end_with_input() -> None:
        os.read(sys.stdin.fileno(), 1)
        command.kill()

    signal.signal(signal.SIGTERM, lambda *_: command.kill())
    threading.Thread(target=end_with_input, daemon=True).start()
    sys.exit(command.wait())


def _die_with_parent() -> None:
    """For when this script is killed too, as by a kill of everything named heldout."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


if __name__ == "__main__":
    main()
