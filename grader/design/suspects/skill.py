"""How much of a target one column explains, from 0 to 1.

Each row is predicted by its neighbour in the column's order. That is cross-validation at the cost
of one sort. Both neighbours carry noise, so half of their disagreement is the error.
"""

import numpy as np
import pandas as pd

from grader.metrics.metric import Array

# Fewer rows outside the largest class can be told apart by chance.
_FEWEST_EXCEPTIONS = 5


def order_skill(values: Array, truth: Array, are_classes: bool) -> float:
    """Where close values mean close targets. Rows of equal value must be in random order."""
    ordered = truth[values.argsort(kind="stable")]
    if not are_classes:
        return _rank_skill(ordered, np.ones(len(truth) - 1, dtype=bool))
    borders = len(np.unique(truth)) - 1
    return _class_skill(truth, int(np.count_nonzero(np.diff(ordered))) - borders)


def category_skill(values: Array, truth: Array, are_classes: bool) -> float:
    """Where equal values mean equal targets. A value that occurs once explains nothing."""
    order = values.argsort(kind="stable")
    are_equal = np.diff(values[order]) == 0
    if not are_equal.any():
        return 0
    sizes = np.unique(values, return_counts=True)[1]
    # A renamed class may well occur once.
    is_renaming = are_classes and len(sizes) <= len(np.unique(truth))
    covered = 1 if is_renaming else 1 - np.count_nonzero(sizes == 1) / len(values)
    if not are_classes:
        return covered * _rank_skill(truth[order], are_equal)
    changes = (np.diff(truth[order])[are_equal] != 0).mean() * len(truth)
    return covered * _class_skill(truth, changes)


def _class_skill(truth: Array, changes: float) -> float:
    exceptions = len(truth) - np.bincount(truth).max()
    return float(1 - changes / 2 / exceptions) if exceptions >= _FEWEST_EXCEPTIONS else 0


def _rank_skill(ordered: Array, compared: Array) -> float:
    """On ranks, so that neither a long tail nor a logarithm hides a copy."""
    ranks = pd.Series(ordered).rank().to_numpy()
    if np.count_nonzero(ranks != np.median(ranks)) < _FEWEST_EXCEPTIONS:
        return 0
    return float(1 - np.square(np.diff(ranks)[compared]).mean() / 2 / ranks.var())
