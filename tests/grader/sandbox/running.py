"""Preloaded into the tests' jobs."""

import builtins
import os

namespace = {}


def run(source, **names):
    """The reply is what the source leaves in `reply`."""
    namespace.update(names, reply={})
    exec(source, namespace)
    return namespace["reply"]


def attempt(source):
    try:
        run(source)
    except PermissionError:
        return {"outcome": "refused"}
    return {"outcome": "finished"}


def whereabouts():
    notes = [name for name in (*os.environ, *vars(builtins)) if name == "NOTE"]
    return {
        "pid": os.getpid(),
        "server": os.getppid(),
        "scratch": os.path.realpath("."),
        "inherited": notes + [entry.name for entry in os.scandir()],
    }
