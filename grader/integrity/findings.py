"""What goes into an inspection, and what comes out."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class File:
    """A submission that counts."""

    submission: int
    team: int
    public: float
    private: float | None
    stands: bool = True
    """Whether it is the one that stands for its team on a board."""
    baseline: bool = False


class Sign(StrEnum):
    ALIKE = "alike"
    TOO_GOOD = "too_good"
    PUBLIC_GAP = "public_gap"


@dataclass(frozen=True)
class Flag:
    sign: Sign
    title: str
    seen: str
    innocent: str
    """What else may have caused it."""
    submissions: tuple[int, ...]


@dataclass(frozen=True)
class Explained:
    """Files that are alike, and need no flag."""

    reason: str
    submissions: tuple[int, ...]


@dataclass(frozen=True)
class Findings:
    flags: tuple[Flag, ...]
    explained: tuple[Explained, ...]
    files: int
    """How many were read, and on how many rows they were compared."""
    rows: int
    teams_left_out: int
