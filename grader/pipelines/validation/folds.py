"""Folds of the training rows that are split as the challenge itself was."""

from dataclasses import dataclass
from enum import StrEnum, auto

import numpy as np
import pandas as pd

from grader.design.splitting.duplicates import originals
from grader.metrics.metric import Array
from grader.pipelines.dataset import Dataset
from grader.structure import SplitKind
from grader.tasks import TASKS

FOLDS = 5
FEWEST_FOLDS = 2
_FEWEST_HELD_OUT = 2
# Four stretches of at most an eighth leave even the first fold half of the rows to learn from.
_STRETCHES, _STRETCH = 4, 1 / 8


class Scheme(StrEnum):
    RANDOM = auto()
    STRATIFIED = auto()
    GROUP = auto()
    TIME = auto()
    FORECAST = auto()


@dataclass(frozen=True, eq=False)
class Fold:
    """Positions among the training rows."""

    fitted: Array
    """In the order in which a learning curve takes them on."""
    held_out: Array

    def share(self, share: float) -> Array:
        """In the order of the file, which for a forecast is that of time."""
        return np.sort(self.fitted[: max(1, round(share * len(self.fitted)))])


@dataclass(frozen=True)
class Folding:
    scheme: Scheme
    folds: tuple[Fold, ...]
    """There may be fewer than FEWEST_FOLDS, where the rows allow no more."""
    notes: tuple[str, ...] = ()


def fold_up(dataset: Dataset) -> Folding:
    """Always the same, so that two models can be compared."""
    solution, training = dataset.solution, dataset.learner.training
    rows, keys, structure = len(training.truth), solution.training_keys, solution.structure
    if TASKS[solution.rules.task].in_time_order:
        return Folding(Scheme.FORECAST, in_time(np.arange(rows), solution.public_rows))
    if keys is not None and structure.kind is SplitKind.TIME:
        return Folding(Scheme.TIME, in_time(keys, solution.public_rows))
    classes = training.truth if training.classes else None
    if keys is not None:
        return Folding(Scheme.GROUP, dealt(keys, classes, by_group=True))
    # A row whose copy was fitted on would be no test.
    copies = originals([column.to_numpy() for _, column in training.features.items()], rows)
    unknown = (
        f"The challenge was split by {structure.kind}, but the site does not know each row's "
        f"{structure.kind}. So these folds are random, and may flatter the model."
    )
    return Folding(
        Scheme.RANDOM if classes is None else Scheme.STRATIFIED,
        dealt(copies, classes, by_group=False),
        (unknown,) if structure.is_keyed else (),
    )


def in_time(times: Array, horizon: int) -> tuple[Fold, ...]:
    """Expanding windows, the latest first. The rows of one time stay together."""
    order = times.argsort(kind="stable")
    ordered, end = times[order], len(times)
    length = max(_FEWEST_HELD_OUT, min(horizon, int(end * _STRETCH)))
    folds: list[Fold] = []
    while len(folds) < _STRETCHES and end > length:
        start = int(ordered.searchsorted(ordered[end - length]))
        if start < _FEWEST_HELD_OUT:
            break
        folds.append(Fold(order[:start][::-1], order[start:end]))
        end = start
    return tuple(folds)


def dealt(units: Array, classes: Array | None, *, by_group: bool) -> tuple[Fold, ...]:
    """Deals whole units round, class by class and the largest first."""
    rng = np.random.default_rng(0)
    units = pd.factorize(units)[0]
    sizes = np.bincount(units)
    strata = np.zeros(len(sizes), dtype=int) if classes is None else _rarest(units, classes)
    luck = rng.permutation(len(sizes))
    stratum_sizes = np.bincount(strata)
    # Held out, the only example of a class could not be learnt.
    free = np.flatnonzero(by_group | (stratum_sizes[strata] > 1))
    count = min(FOLDS, len(free), int(sizes[free].sum()) // _FEWEST_HELD_OUT)
    if not by_group and len(stratum_sizes) > 1:
        # A fold of one class has no ROC AUC, and nothing to recall.
        count = min(count, max(FEWEST_FOLDS, int(np.sort(stratum_sizes)[-2])))
    if count < FEWEST_FOLDS:
        return ()
    fold_of = np.full(len(sizes), -1)
    fold_of[free[np.lexsort((luck[free], -sizes[free], strata[free]))]] = (
        np.arange(len(free)) % count
    )
    folds = []
    for fold in range(count):
        turn = _turns(np.where(fold_of == fold, -1, strata), luck)
        rows = np.flatnonzero(fold_of[units] != fold)
        order = np.lexsort((rng.random(len(rows)), luck[units[rows]], turn[units[rows]]))
        folds.append(Fold(rows[order], np.flatnonzero(fold_of[units] == fold)))
    return tuple(folds)


def _rarest(units: Array, classes: Array) -> Array:
    """For each unit, the rarest of the classes in it."""
    order = np.bincount(classes)[classes].argsort(kind="stable")
    return np.asarray(classes[order][np.unique(units[order], return_index=True)[1]])


def _turns(strata: Array, luck: Array) -> Array:
    """From 0 to 1 within each stratum, so that the first few units have every class's share."""
    within = pd.Series(luck).groupby(strata)
    return np.asarray((within.rank() - 1) / within.transform("size"))
