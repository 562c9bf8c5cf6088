"""The rows that nearly everyone missed. Files are read one at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from grader.debrief import plots
from grader.debrief.panel import Fact, HardRows, Load, Panel
from grader.metrics.metric import Array, Kind
from grader.solution import Solution
from grader.tables.table import Table
from grader.wording import count, rough, shorten

NEARLY_EVERYONE = 0.9
_TITLE = "The rows that nearly everyone missed"
_SHOWN_ROWS, _SHOWN_FEATURES = 5, 5
# The best teams' answers are kept, to tell what was said of a row.
_KEPT = 9


@dataclass(frozen=True)
class _Misses:
    solution: Solution
    rows: Array
    truth: Array
    tolerance: float
    """For numbers, how far off is a miss."""
    missed_by: Array
    answers: Array


def misses_panel(
    solution: Solution, submissions: Sequence[int], load: Load, test: Callable[[], Table]
) -> tuple[Panel, HardRows | None]:
    """From one submission for each team, the best on the public rows first."""
    kind = solution.metrics[0].takes
    if kind is Kind.CLUSTER and not solution.public.truth.values.any():
        reading = "The rows have no true groups here, so no answer is a wrong one."
        return Panel(_TITLE, "A row cannot be missed in this challenge.", reading), None
    misses = _count(solution, submissions, load)
    teams, rows = len(submissions), len(misses.rows)
    hard = int((misses.missed_by >= NEARLY_EVERYONE).sum())
    who = "the one team" if teams == 1 else "every team" if teams < 10 else "90% of teams or more"
    headline = (
        f"{hard:,} of {rows:,} rows {'was' if hard == 1 else 'were'} missed by {who}."
        if hard
        else f"No row was missed by {who}."
    )
    meaning = {
        Kind.NUMBER: f"an error above {rough(misses.tolerance, 2)}, twice the public leader's RMSE",
        Kind.CLUSTER: "a row in a cluster that mostly holds another group",
        Kind.PROBABILITY: "a row whose true class was not called the likeliest",
    }.get(kind, "a wrong class")
    reading = (
        f"A miss is {meaning}. Almost no model gets the rows on the right: they may be noise, "
        "mislabelled, or need a column that nobody had."
    )
    facts = (
        Fact("Rows that nobody missed", f"{(misses.missed_by == 0).sum():,}"),
        Fact("Rows that everybody missed", f"{(misses.missed_by == 1).sum():,}"),
        Fact("Counted", count(teams, "team")),
    )
    picture = plots.rows_by_misses(misses.missed_by, teams, NEARLY_EVERYONE)
    hardest = _hardest(misses, test()) if misses.missed_by.any() else None
    return Panel(_TITLE, headline, reading, picture, facts), hardest


def _count(solution: Solution, submissions: Sequence[int], load: Load) -> _Misses:
    parts = [part for part in (solution.public, solution.private) if part]
    rows = np.concatenate([part.rows for part in parts])
    truth = np.concatenate([part.truth.values for part in parts])
    missed, tolerance = np.zeros(len(rows)), 0.0
    kept: list[Array] = []
    for submission in submissions:
        answers = _answers(solution, load(submission)[rows], truth)
        if solution.metrics[0].takes is Kind.NUMBER:
            errors = np.abs(answers - truth)
            if not kept:
                tolerance = 2 * float(np.hypot.reduce(errors) / np.sqrt(len(rows)))
            missed += errors > tolerance
        else:
            missed += answers != truth
        if len(kept) < _KEPT:
            kept.append(answers)
    return _Misses(solution, rows, truth, tolerance, missed / len(submissions), np.array(kept))


def _answers(solution: Solution, predictions: Array, truth: Array) -> Array:
    """In the truth's own terms."""
    kind, positive = solution.metrics[0].takes, solution.public.truth.positive
    if kind is Kind.CLUSTER:
        width = truth.max() + 1
        pairs, sizes = np.unique(predictions.astype(int) * width + truth, return_counts=True)
        commonest = np.zeros(predictions.max() + 1, dtype=int)
        for pair in pairs[np.argsort(sizes, kind="stable")]:
            commonest[pair // width] = pair % width
        return np.asarray(commonest[predictions])
    if kind is not Kind.PROBABILITY:
        return predictions
    if predictions.ndim == 2:
        return np.asarray(predictions.argmax(axis=1))
    # ROC AUC takes raw scores too, which part the classes at zero.
    middle = 0.5 if 0 <= predictions.min() <= predictions.max() <= 1 else 0
    return np.where(predictions > middle, positive, 1 - positive)


def _hardest(misses: _Misses, test: Table) -> HardRows:
    solution, kind = misses.solution, misses.solution.metrics[0].takes
    off = np.zeros(len(misses.rows))
    if kind is Kind.NUMBER:
        off = np.abs(np.median(misses.answers, axis=0) - misses.truth)
    worst = [n for n in np.lexsort((-off, -misses.missed_by))[:_SHOWN_ROWS] if misses.missed_by[n]]
    skipped = (solution.id_column, solution.target)
    features = [column for column in test.columns if column.name not in skipped][:_SHOWN_FEATURES]

    def named(value: float) -> str:
        if kind is Kind.NUMBER:
            return rough(value)
        known = int(value) < len(solution.classes)
        return shorten(solution.classes[int(value)]) if known else "another class"

    def line(n: np.integer) -> tuple[str, ...]:
        row, said = misses.rows[n], np.sort(misses.answers[:, n])
        usual = np.median(said) if kind is Kind.NUMBER else np.bincount(said).argmax()
        cells = [shorten(column[row]) for column in (solution.published.ids.column, *features)]
        verdict = [] if kind is Kind.CLUSTER else [named(misses.truth[n]), named(float(usual))]
        return (*cells, *verdict, f"{misses.missed_by[n]:.0%}")

    verdict = [] if kind is Kind.CLUSTER else [f"true {solution.target}", "top teams said"]
    header = (solution.id_column, *(column.name for column in features), *verdict, "missed by")
    # With spaces, a long name can wrap.
    return HardRows(
        tuple(shorten(name).replace("_", " ") for name in header), tuple(map(line, worst))
    )
