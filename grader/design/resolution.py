"""How large a difference in score each board can tell from luck."""

from collections.abc import Sequence

from grader.metrics.metric import Array
from grader.solution import Solution
from grader.statistics.bootstrap import Bootstrap, resample

_STANDARD_ERRORS = 1.96


def resolution(solution: Solution, predictions: Sequence[Array]) -> str:
    """From the baselines' predictions, the best last."""
    assert solution.private
    metric = solution.metrics[0]
    public, private = (
        _margin(resample(solution, part), predictions)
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


def _margin(bootstrap: Bootstrap, predictions: Sequence[Array]) -> float:
    """A paired bootstrap of the best baseline against the next one that differs from it."""
    best_first = map(bootstrap.scores, reversed(predictions))
    best = next(best_first, None)
    for rival in best_first:
        if error := bootstrap.standard_error(best - rival):
            return _STANDARD_ERRORS * error
    return 0


def _rounded(value: float) -> str:
    return f"{float(f'{value:.2g}'):,.12g}"
