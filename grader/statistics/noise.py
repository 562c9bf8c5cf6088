"""How far a baseline's score is eased, so that a model as good does not lose to it by luck."""

from dataclasses import dataclass

from grader.matching.submission import read_predictions
from grader.metrics.metric import Kind
from grader.solution import Part, Solution
from grader.statistics.bootstrap import resample

# Of the baseline's own score. benchmarks/thresholds.py measures what other multiples would do.
STANDARD_ERRORS = 3.0
_DRAWS = 200
# scikit-learn scores a clustering, at a millisecond or two a draw.
_DRAWS_OF_CLUSTERS = 50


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
    draws = _DRAWS_OF_CLUSTERS if solution.metrics[0].takes is Kind.CLUSTER else _DRAWS

    def on(part: Part) -> float:
        bootstrap = resample(solution, part, draws)
        return STANDARD_ERRORS * bootstrap.standard_error(bootstrap.scores(predicted))

    return Allowance(on(solution.public), on(solution.private) if solution.private else None)
