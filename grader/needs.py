"""What some metrics need from the training and test tables."""

import numpy as np

from grader.metrics.metric import Array
from grader.outcomes import InputError
from grader.sources import TEST, TRAIN, Sources, required_column
from grader.tables.numbers import read_numbers
from grader.tasks.cells import finite_numbers
from grader.wording import blaming, quote


def naive_error(sources: Sources, season: int) -> float:
    """The mean error of repeating the value one season back, over the training rows in order."""
    if sources.train is None:
        raise InputError("MASE needs the training table. Give it with --train.")
    with blaming(TRAIN):
        values, _ = finite_numbers(required_column(sources.train, sources.target.name))
        if len(values) <= season:
            raise InputError(f"MASE needs more rows than the season of {season:,}. Shorten it.")
    return float(np.abs(values[season:] - values[:-season]).mean())


def numeric_features(sources: Sources) -> Array:
    """The test table's columns of numbers, unscaled, in its own order of rows."""
    if sources.test is None:
        raise InputError("The silhouette needs the test table. Give it with --test.")
    features = []
    with blaming(TEST):
        ids = required_column(sources.test, sources.ids.name)
        for column in sources.test.columns:
            if column is ids or column.name == sources.target.name:
                continue
            numbers = read_numbers(column)
            gaps = ~np.isfinite(numbers.values)
            if numbers.unreadable.any() or gaps.all():
                continue
            if gaps.any():
                raise InputError(
                    f"The silhouette cannot measure distances across the gaps in "
                    f"{quote(column.name)} (first ids: {ids.examples(gaps)}). "
                    "Fill them, or leave the column out."
                )
            features.append(numbers.values)
        if not features:
            raise InputError("The silhouette needs a column of numbers. Add one, or rank by ari.")
    return np.column_stack(features)
