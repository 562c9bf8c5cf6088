"""A board's rows, drawn again with replacement, to see how much a score owes to which they are.

Rows are added up in bins, and a draw is a weight for each bin. So all draws are one matrix product,
whose size does not grow with the rows. The site stores draws, and pairs them with later ones: a
change to how they are made needs a migration that discards those.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from grader.metrics.bins import Bins
from grader.metrics.clusters import SILHOUETTE_ROWS
from grader.metrics.metric import Array, Metric, Need, evaluate
from grader.solution import Part, Solution
from grader.tasks import TASKS

DRAWS = 1_000
# More rows or groups are dealt at random into this many bins. That leaves a standard error right on
# average, and about as exact as the number of draws lets it be.
_MOST_BINS = 1_000
_SUMS_AT_ONCE = 256
# Bounds the memory where there are thousands of classes, each with sums of its own.
_MOST_CELLS = 1_000_000
# scikit-learn scores a clustering, at a millisecond or two a draw.
_DRAWS_ONE_BY_ONE = 50
_ROWS_ONE_BY_ONE = 5_000
# A metric that measures distances costs the square of its rows.
_ROWS_WITH_DISTANCES = 300


@dataclass(frozen=True)
class Bootstrap:
    metric: Metric
    part: Part
    bins: Bins
    weights: Array
    """A row for each draw, of how often it takes each bin."""
    blocks: float | None
    """How many groups or runs of equal size the rows are worth. None for independent rows."""

    def scores(self, predictions: Array) -> Array:
        """One for each draw, and NaN where it is undefined. From predictions for all test rows."""
        return next(self.scores_of_each([predictions]))

    def scores_of_each(self, submissions: Iterable[Array]) -> Iterator[Array]:
        """Only their sums are kept, so the submissions can be read one at a time."""
        own_rows = (predictions.take(self.part.rows, axis=0) for predictions in submissions)
        if not self.metric.adds_up:
            yield from map(self._one_by_one, own_rows)
            return
        tallies, columns = [], 0
        for predictions in own_rows:
            with np.errstate(all="ignore"):
                tallies.append(self.metric.tally(self.part.truth, predictions, self.bins))
            columns += tallies[-1].shape[1]
            if columns >= _SUMS_AT_ONCE:
                yield from self._weigh(tallies)
                tallies, columns = [], 0
        if tallies:
            yield from self._weigh(tallies)

    def standard_error(self, values: Array) -> float:
        """Of a score or a difference of scores, from its value in each draw. 0 if it has none."""
        defined = values[np.isfinite(values)]
        return float(defined.std()) * widening(self.blocks) if len(defined) else 0.0

    def _weigh(self, tallies: list[Array]) -> Array:
        sums = np.vstack([tally.T for tally in tallies])
        starts = np.cumsum([tally.shape[1] for tally in tallies[:-1]], dtype=int)
        truth, scores = self.part.truth, []
        with np.errstate(all="ignore"):
            for weights in np.array_split(self.weights, 1 + len(sums) * DRAWS // _MOST_CELLS):
                each = np.split(sums @ weights.T, starts)
                scores.append([self.metric.value(own.T, truth) for own in each])
        return np.hstack(scores)

    def _one_by_one(self, predictions: Array) -> Array:
        """On fewer draws and rows. Good for a standard error, and too coarse for an interval."""
        whole, rows, rng = self.part.truth, len(predictions), np.random.default_rng(0)
        with_distances = Need.FEATURES in self.metric.needs
        size = min(rows, _ROWS_WITH_DISTANCES if with_distances else _ROWS_ONE_BY_ONE)
        scores = []
        for weights in self.weights[:_DRAWS_ONE_BY_ONE].astype(int):
            drawn = np.repeat(np.arange(rows), weights[self.bins.of_rows])
            if size < min(rows, len(drawn)):
                drawn = rng.choice(drawn, size, replace=False)
            features = None if whole.features is None else whole.features[drawn]
            truth = replace(whole, values=whole.values[drawn], features=features)
            scores.append(evaluate([self.metric], truth, predictions[drawn])[self.metric.name])
        values = np.array(scores, dtype=float)
        if np.isnan(values).all():
            return values
        # Errors shrink with the root of the rows, so a smaller draw stands for the board.
        scored_rows = min(rows, SILHOUETTE_ROWS) if with_distances else rows
        centre = np.nanmean(values)
        return np.asarray(centre + (values - centre) * math.sqrt(size / scored_rows))


def widening(blocks: float | None) -> float:
    """Draws from few blocks vary less than new blocks would, as with n and n - 1 in a variance."""
    return math.sqrt(blocks / max(blocks - 1, 1)) if blocks else 1.0


def resample(solution: Solution, part: Part, seed: int = 0) -> Bootstrap:
    """For the ranking metric. A seed gives the same draws on every call, whatever the labels."""
    in_time_order = TASKS[solution.rules.task].in_time_order
    return draw(solution.metrics[0], part, in_time_order, seed)


def draw(metric: Metric, part: Part, in_time_order: bool, seed: int) -> Bootstrap:
    rows, run, blocks = len(part.rows), 1, None
    if in_time_order:
        # A forecast's errors come in runs, so its rows are drawn in runs too.
        size = min(rows, _MOST_BINS)
        of_rows, run = np.arange(rows) * size // rows, math.isqrt(size)
        blocks = size / run
    else:
        units = np.arange(rows) if part.groups is None else part.groups
        sizes = np.bincount(units)
        size = min(len(sizes), _MOST_BINS, _MOST_CELLS // max(1, part.truth.class_count))
        of_rows = (_generator(seed, 0).permutation(len(sizes)) % size)[units]
        if part.groups is not None:
            blocks = float(rows**2 / np.square(sizes).sum())
    return Bootstrap(metric, part, Bins(size, of_rows), _weights(size, run, seed), blocks)


@lru_cache(maxsize=8)
def _weights(bins: int, run: int, seed: int) -> Array:
    starts = _generator(seed, 1).randint(bins, size=(DRAWS, -(-bins // run), 1), dtype=np.int32)
    drawn = ((starts + np.arange(run)) % bins).reshape(DRAWS, -1)[:, :bins]
    cells = drawn + bins * np.arange(DRAWS)[:, None]
    weights = np.bincount(cells.ravel(), minlength=DRAWS * bins).reshape(DRAWS, bins).astype(float)
    weights.flags.writeable = False
    return weights


def _generator(seed: int, stream: int) -> np.random.RandomState:
    """The legacy one, since only its numbers stay the same from one NumPy to the next."""
    return np.random.RandomState([*divmod(seed, 2**32), stream])
