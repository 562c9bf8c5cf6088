"""Metrics of predicted classes. Beside accuracy, all are functions of three counts per class."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from grader.metrics.bins import Bins
from grader.metrics.metric import Array, Kind, Metric, Need, Truth


@dataclass(frozen=True)
class Counts:
    """The classes run along the last axis."""

    hits: Array
    actual: Array
    predicted: Array
    positive: int

    @classmethod
    def of(cls, sums: Array, truth: Truth) -> Counts:
        hits, actual, predicted = np.split(sums, 3, axis=-1)
        return cls(hits, actual, predicted, truth.positive)

    def precision(self) -> Array:
        return _share(self.hits, self.predicted)

    def recall(self) -> Array:
        return _share(self.hits, self.actual)

    def f1(self) -> Array:
        return _share(2 * self.hits, self.actual + self.predicted)

    def macro(self, per_class: Array) -> Any:
        """The mean over the classes that occur in the truth or in the predictions."""
        return per_class.sum(axis=-1) / np.count_nonzero(self.actual + self.predicted, axis=-1)

    def of_positive(self, per_class: Array) -> Any:
        return np.where(self.actual[..., self.positive], per_class[..., self.positive], np.nan)


def _share(part: Array, whole: Array) -> Array:
    """Zero where there is no whole: never predicting a class earns no precision for it."""
    return np.asarray(part / np.maximum(whole, 1))


def count_hits(truth: Truth, predictions: Array, bins: Bins) -> Array:
    return bins.tally(len(predictions), bins.sum(truth.values == predictions))


def count_classes(truth: Truth, predictions: Array, bins: Bins) -> Array:
    size = max(truth.class_count, int(predictions.max()) + 1)
    outcomes = 2 * truth.values.astype(np.intp) + (truth.values == predictions)
    misses_and_hits = bins.count(outcomes, 2 * size)
    misses, hits = misses_and_hits[:, ::2], misses_and_hits[:, 1::2]
    return np.hstack([hits, hits + misses, bins.count(predictions, size)])


def each_class(truth: Truth) -> Array:
    return truth.values


def _positive_class(truth: Truth) -> Array:
    return np.where(truth.values == truth.positive, 0, -1)


def _metric(
    name: str, title: str, meaning: str, value: Callable[[Counts], Any], *needs: Need
) -> Metric:
    return Metric(
        name,
        title,
        meaning,
        Kind.LABEL,
        higher_is_better=True,
        tally=count_classes,
        value=lambda sums, truth: value(Counts.of(sums, truth)),
        shares=_positive_class if Need.POSITIVE_CLASS in needs else each_class,
        needs=frozenset(needs),
    )


METRICS = (
    Metric(
        "accuracy",
        "Accuracy",
        "The share of rows whose class is predicted correctly.",
        Kind.LABEL,
        higher_is_better=True,
        tally=count_hits,
        shares=lambda truth: np.zeros(len(truth.values), dtype=int),
    ),
    _metric(
        "balanced_accuracy",
        "Balanced accuracy",
        "The share of each class that is found, averaged so that every class counts the same.",
        lambda counts: counts.recall().sum(axis=-1) / np.count_nonzero(counts.actual, axis=-1),
    ),
    _metric(
        "precision",
        "Precision",
        "Of the rows predicted positive, the share that really are.",
        lambda counts: counts.of_positive(counts.precision()),
        Need.POSITIVE_CLASS,
    ),
    _metric(
        "recall",
        "Recall",
        "Of the positive rows, the share that are found.",
        lambda counts: counts.of_positive(counts.recall()),
        Need.POSITIVE_CLASS,
    ),
    _metric(
        "f1",
        "F1",
        "High only when both precision and recall are high for the positive class.",
        lambda counts: counts.of_positive(counts.f1()),
        Need.POSITIVE_CLASS,
    ),
    _metric(
        "precision_macro",
        "Macro precision",
        "How often a predicted class is right, averaged over the classes.",
        lambda counts: counts.macro(counts.precision()),
    ),
    _metric(
        "recall_macro",
        "Macro recall",
        "How much of a class is found, averaged over the classes.",
        lambda counts: counts.macro(counts.recall()),
    ),
    _metric(
        "f1_macro",
        "Macro F1",
        "Each class's F1, which is high only when its precision and recall both are, averaged "
        "so that a rare class counts as much as a common one.",
        lambda counts: counts.macro(counts.f1()),
    ),
)
