"""The three sets of true values that a custom metric is run against."""

from dataclasses import dataclass, replace

import numpy as np

from grader.custom.sheet import Sheet
from grader.matching.published import Published
from grader.metrics import metrics_of
from grader.metrics.metric import Array
from grader.outcomes import InputError
from grader.rules import CustomMetric, Rules
from grader.sources import required_column
from grader.tables.table import Column, Table
from grader.tasks import TASKS


@dataclass(frozen=True)
class Sheets:
    metric: CustomMetric
    stand_in: Sheet
    """Every test row, with a value made up from what is published."""
    public: Sheet
    private: Sheet | None


def make_sheets(
    rules: Rules,
    published: Published,
    train: Table | None,
    target: Column,
    public: Array,
    private: Array,
) -> Sheets | None:
    """`target` holds the values of the public rows, and then those of the private ones."""
    if rules.custom is None:
        return None
    ids, answers = published.ids, published.answers
    stand_in = Sheet(
        published.id_column,
        published.target,
        metrics_of(rules)[0].takes,
        ids.in_order,
        ids.column.cells.to_numpy() if ids.integers is None else ids.integers,
        _made_up_truth(rules, published, train),
        answers.classes,
        answers.positive,
    )

    def real(rows: Array, start: int) -> Sheet:
        # Each part is read alone, so that not even its labels' type depends on the other.
        values = target.take(start + np.arange(len(rows)))
        truth = answers.truth(values)
        labels = _labels(answers.classes, values, truth)
        return replace(stand_in, rows=rows, ids=stand_in.ids[rows], truth=truth, labels=labels)

    return Sheets(
        rules.custom,
        stand_in,
        real(public, 0),
        real(private, len(public)) if len(private) else None,
    )


def _made_up_truth(rules: Rules, published: Published, train: Table | None) -> Array:
    answers, rows = published.answers, len(published.ids)
    if not TASKS[rules.task].supervised:
        return np.arange(rows) // 2 % 2
    if train is None:
        raise InputError("A custom metric needs the training table. Give it too.")
    # Classes take turns, since many metrics fail where one is absent.
    if answers.classes:
        return np.arange(rows) % len(answers.classes)
    return np.resize(answers.truth(required_column(train, published.target)), rows)


def _labels(classes: tuple[str, ...], values: Column, codes: Array) -> tuple[str, ...]:
    """The classes, and after them the labels that no training row has."""
    if not classes:
        return ()
    distinct, first_rows = np.unique(codes, return_index=True)
    return (*classes, *(values[row] for row in first_rows[distinct >= len(classes)]))
