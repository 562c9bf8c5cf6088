"""What goes into a debrief, and what comes out. Teams are numbers here: the page names them."""

from collections.abc import Callable
from dataclasses import dataclass

from grader.metrics.metric import Array

Load = Callable[[int], Array]
"""A submission's predictions for all test rows."""


@dataclass(frozen=True)
class Finish:
    """How a team ended. Without private rows, its rank is its public one."""

    team: int
    rank: int
    public_rank: int
    public: float
    private: float | None
    entries: int
    submission: int
    """The one that earned its rank."""
    favourite: int
    """The best of its finals on the public rows, which no private label had a say in."""
    favourite_public: float

    @property
    def rise(self) -> int:
        return self.public_rank - self.rank


@dataclass(frozen=True)
class Attempt:
    team: int
    seconds: float
    """Since the first one."""
    public: float
    private: float | None


@dataclass(frozen=True)
class Fact:
    label: str
    value: str
    team: int | None = None


@dataclass(frozen=True)
class Picture:
    """PNGs in Base64."""

    light: str
    dark: str


@dataclass(frozen=True)
class Panel:
    title: str
    headline: str
    reading: str
    """How to read the picture, or why there is none."""
    picture: Picture | None = None
    facts: tuple[Fact, ...] = ()


@dataclass(frozen=True)
class HardRows:
    """These hold hidden labels."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Debrief:
    scores: Panel
    movement: Panel
    progress: Panel
    misses: Panel
    ensemble: Panel
    hard_rows: HardRows | None
