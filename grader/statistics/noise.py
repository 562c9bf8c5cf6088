"""How far a baseline's score is eased, so that a model as good does not lose to it by luck."""

import math
from dataclasses import dataclass, replace

import numpy as np

from grader.matching.submission import read_predictions
from grader.metrics.metric import Kind
from grader.solution import Part, Solution
from grader.statistics.bootstrap import resample

# Of the baseline's own score. benchmarks/thresholds.py measures what other multiples would do.
STANDARD_ERRORS = 3.0
# A baseline that by luck gets no row wrong shows no noise, so labels always count this much.
_LEAST_ERROR_IN_ROWS = 2


@dataclass(frozen=True)
class Allowance:
    """In the ranking metric's units, and never negative."""

    public: float
    """Depends on no private label."""
    private: float | None
    """None where the solution has no private rows."""


def allowance(solution: Solution, predictions: bytes) -> Allowance:
    """From a baseline's file. Raises InputError if that cannot be read.

    It is 0 where the metric is undefined, as a custom one is outside the sandbox.
    """
    predicted, _ = read_predictions(predictions, solution.published)
    kind = solution.metrics[0].takes

    def error(part: Part) -> float:
        bootstrap = resample(solution, part)
        scores = bootstrap.scores(predicted)
        if np.isnan(scores).all():
            return 0.0
        least = _LEAST_ERROR_IN_ROWS / len(part.rows) if kind is Kind.LABEL else 0
        return math.hypot(bootstrap.standard_error(scores), least)

    def on(part: Part) -> float:
        # A few groups can agree by luck, and are never worth more than their rows one by one.
        ways = [part] if part.groups is None else [part, replace(part, groups=None)]
        return STANDARD_ERRORS * max(map(error, ways))

    return Allowance(on(solution.public), on(solution.private) if solution.private else None)
