"""A whole debrief. This file imports matplotlib and SciPy, which takes a second."""

from collections.abc import Callable, Sequence

from grader.debrief.boards import movement_panel, progress_panel, scores_panel
from grader.debrief.ensemble import ensemble_panel
from grader.debrief.misses import misses_panel
from grader.debrief.panel import Attempt, Debrief, Finish, Load
from grader.solution import Solution
from grader.tables.table import Table

MOST_ROWS_READ = 200_000_000


def debrief(
    solution: Solution,
    finishes: Sequence[Finish],
    attempts: Sequence[Attempt],
    load: Load,
    test: Callable[[], Table],
) -> Debrief:
    """For one team or more, in the order of their ranks."""
    metric = solution.metrics[0]
    sign = -1 if metric.higher_is_better else 1
    by_public = sorted(finishes, key=lambda each: (sign * each.favourite_public, each.favourite))
    favourites = [each.favourite for each in by_public]
    favourites = favourites[: max(1, MOST_ROWS_READ // len(solution.published.ids))]
    misses, hard_rows = misses_panel(solution, favourites, load, test)
    return Debrief(
        scores_panel(finishes, metric),
        movement_panel(finishes),
        progress_panel(attempts, metric),
        misses,
        ensemble_panel(solution, finishes, favourites, load),
        hard_rows,
    )
