"""Preloaded into the tests' jobs."""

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
    return {"pid": os.getpid(), "server": os.getppid(), "scratch": os.path.realpath(".")}
