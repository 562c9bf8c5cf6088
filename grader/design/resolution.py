"""How large a difference in score each board can tell from luck."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from grader.metrics.metric import Array, Metric, Need, evaluate
from grader.solution import Part, Solution
from grader.tasks import TASKS

_DRAWS = 60
_ROWS = 5_000
# A metric that measures distances costs the square of its rows.
_ROWS_WITH_DISTANCES = 300
_STANDARD_ERRORS = 1.96


def resolution(solution: Solution, predictions: Sequence[Array]) -> str:
    """From the baselines' predictions, the best last."""
    assert solution.private
    metric = solution.metrics[0]
    in_order = TASKS[solution.rules.task].in_time_order
    public, private = (
        _margin(metric, part, predictions, _draws(metric, len(part.rows), in_order))
        for part in (solution.public, solution.private)
    )
    public_rows = f"the {solution.public_rows:,} public rows"
    private_rows = f"the {solution.private_rows:,} private rows"
    if not (public and private):
        return (
            f"The baselines do not show what difference in {metric.title} {public_rows} and "
            f"{private_rows} can tell apart."
        )
    return (
        f"Two models can be told apart when their {metric.title} differs by about "
        f"{_rounded(public)} on {public_rows}, or {_rounded(private)} on {private_rows}. A "
        "smaller difference may be luck."
    )


def _draws(metric: Metric, rows: int, in_order: bool) -> Array:
    """A forecast's errors come in runs, so its rows are drawn in runs too."""
    size = min(rows, _ROWS_WITH_DISTANCES if Need.FEATURES in metric.needs else _ROWS)
    run = math.isqrt(size) if in_order else 1
    starts = np.random.default_rng(0).integers(rows, size=(_DRAWS, size // run, 1))
    return ((starts + np.arange(run)) % rows).reshape(_DRAWS, -1)


def _margin(metric: Metric, part: Part, predictions: Sequence[Array], draws: Array) -> float:
    """A paired bootstrap of the best baseline against the next one that differs from it."""

    def scores(predicted: Array) -> Array:
        return np.array([_score(metric, part, predicted, rows) for rows in draws], dtype=float)

    best_first = map(scores, reversed(predictions))
    best = next(best_first, None)
    for rival in best_first:
        differences = (best - rival)[np.isfinite(best - rival)]
        if len(differences) and (spread := differences.std()):
            # Errors shrink with the root of the rows, so a smaller draw stands for the board.
            return float(_STANDARD_ERRORS * spread * np.sqrt(draws.shape[1] / len(part.rows)))
    return 0


def _score(metric: Metric, part: Part, predictions: Array, rows: Array) -> float | None:
    features = None if part.truth.features is None else part.truth.features[rows]
    truth = replace(part.truth, values=part.truth.values[rows], features=features)
    return evaluate([metric], truth, predictions[part.rows[rows]])[metric.name]


def _rounded(value: float) -> str:
    return f"{float(f'{value:.2g}'):,.12g}"
