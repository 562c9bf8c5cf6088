"""A board's rows, drawn again with replacement, to see how much a score owes to which they are."""

import math
from dataclasses import dataclass, replace

import numpy as np

from grader.metrics.clusters import SILHOUETTE_ROWS
from grader.metrics.metric import Array, Metric, Need, evaluate
from grader.solution import Part, Solution
from grader.tasks import TASKS

_ROWS = 5_000
# A metric that measures distances costs the square of its rows.
_ROWS_WITH_DISTANCES = 300


@dataclass(frozen=True)
class Bootstrap:
    metric: Metric
    part: Part
    draws: Array
    """A row for each draw, of positions among the part's rows."""
    scored_rows: int
    """How many rows the board's own score rests on."""

    def scores(self, predictions: Array) -> Array:
        """One for each draw, and NaN where it is undefined. From predictions for all test rows."""
        return np.array([self._score(predictions, rows) for rows in self.draws], dtype=float)

    def standard_error(self, values: Array) -> float:
        """Of a score or a difference of scores, from its value in each draw. 0 if it has none."""
        defined = values[np.isfinite(values)]
        if not len(defined):
            return 0.0
        # Errors shrink with the root of the rows, so a smaller draw stands for the board.
        return float(defined.std() * np.sqrt(self.draws.shape[1] / self.scored_rows))

    def _score(self, predictions: Array, rows: Array) -> float | None:
        whole = self.part.truth
        features = None if whole.features is None else whole.features[rows]
        truth = replace(whole, values=whole.values[rows], features=features)
        return evaluate([self.metric], truth, predictions[self.part.rows[rows]])[self.metric.name]


def resample(solution: Solution, part: Part, draws: int) -> Bootstrap:
    """For the ranking metric. The draws are the same on every call, and depend on no label."""
    metric, rows = solution.metrics[0], len(part.rows)
    with_distances = Need.FEATURES in metric.needs
    size = min(rows, _ROWS_WITH_DISTANCES if with_distances else _ROWS)
    # A forecast's errors come in runs, so its rows are drawn in runs too.
    run = math.isqrt(size) if TASKS[solution.rules.task].in_time_order else 1
    starts = np.random.default_rng(0).integers(rows, size=(draws, size // run, 1))
    positions = ((starts + np.arange(run)) % rows).reshape(draws, -1)
    scored_rows = min(rows, SILHOUETTE_ROWS) if with_distances else rows
    return Bootstrap(metric, part, positions, scored_rows)
