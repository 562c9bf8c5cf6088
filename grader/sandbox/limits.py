"""What a job may use, and the ways it can end without a reply."""

from dataclasses import dataclass
from enum import Enum

MAX_FILES = 1000
MAX_THREADS = 128


@dataclass(frozen=True)
class Limits:
    """For a job as a whole, across all its calls. Sizes are in bytes."""

    seconds: float = 60
    """By the wall clock, at the pace of one core."""
    memory: int = 2_000_000_000
    """On top of what the preloaded modules take."""
    output: int = 100_000
    disk: int = 100_000_000


class Stop(Enum):
    TIME = "time"
    MEMORY = "memory"
    OUTPUT = "output"
    DISK = "disk"
    CRASH = "crash"


class Stopped(Exception):
    """The job's own code ended it. That code can choose the `detail`, as it can its output."""

    def __init__(self, reason: Stop, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail


class SandboxError(Exception):
    """The site's fault. No code in a job can cause it."""
