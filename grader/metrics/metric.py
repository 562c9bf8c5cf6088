"""What a metric is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import numpy as np
from numpy.typing import NDArray

from grader.metrics.bins import WHOLE, Bins
from grader.outcomes import Scores
from grader.rules import Rules

Array = NDArray[Any]


class Kind(Enum):
    """What a prediction is, and how an array of them looks."""

    LABEL = auto()
    """Class codes, counted from 0."""
    PROBABILITY = auto()
    """The positive class's for two classes. For more, a column per class code."""
    NUMBER = auto()
    CLUSTER = auto()
    """Cluster codes, counted from 0 without gaps."""


class Need(Enum):
    """What a metric reads of the truth, beyond its values."""

    POSITIVE_CLASS = auto()
    NAIVE_ERROR = auto()
    FEATURES = auto()


@dataclass(frozen=True)
class Truth:
    """The public or the private rows, as metrics see them."""

    values: Array
    """Class codes, numbers or group codes."""
    class_count: int = 0
    positive: int = 1
    naive_error: float = np.nan
    """The mean absolute error of the naive forecast on the training rows."""
    features: Array | None = None
    seed: int = 0
    """For metrics that sample rows. Whoever knew the sample could aim at it."""


@dataclass(frozen=True)
class Objection:
    """Why a metric cannot take a file's predictions."""

    problem: str
    advice: str
    rows: Array | None = None
    """A mask of the rows concerned, where single rows are to blame."""


def _no_objection(predictions: Array, rules: Rules) -> Objection | None:
    return None


Tally = Callable[[Truth, Array, Bins], Array]


def mean(sums: Array, truth: Truth) -> Array:
    """Of a tally whose first two columns are the rows and their sum."""
    return np.asarray(sums[..., 1] / sums[..., 0])


def as_a_whole(score: Callable[[Truth, Array], float]) -> Tally:
    """For a metric that does not add up over rows."""
    return lambda truth, predictions, bins: np.array([[1, score(truth, predictions)]])


@dataclass(frozen=True)
class Metric:
    """Sums over the rows, and a function of those sums. Metrics may share a tally.

    The sums of all rows give a score, and weighted sums of bins give the bootstrap's draws.
    """

    name: str
    title: str
    meaning: str
    takes: Kind
    higher_is_better: bool
    tally: Tally
    """Gives a row of sums for each bin."""
    value: Callable[[Array, Truth], Array] = mean
    """Reads the sums along the last axis."""
    adds_up: bool = True
    """False where the tally is `as_a_whole`."""
    shares: Callable[[Truth], Array] | None = None
    """For a share from 0 to 1, or a mean of several: which one each row counts in, or -1."""
    needs: frozenset[Need] = frozenset()
    check: Callable[[Array, Rules], Objection | None] = _no_objection
    """Sees the whole file and no truth, so an objection tells nothing about hidden rows."""


def evaluate(metrics: Sequence[Metric], truth: Truth, predictions: Array) -> Scores:
    # An undefined value arrives as a division by zero, and leaves as None.
    with np.errstate(all="ignore"):
        sums = {tally: tally(truth, predictions, WHOLE)[0] for tally in {m.tally for m in metrics}}
        values = {m.name: float(m.value(sums[m.tally], truth)) for m in metrics}
    return {name: value if np.isfinite(value) else None for name, value in values.items()}
