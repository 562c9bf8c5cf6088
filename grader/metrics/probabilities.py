"""Metrics of predicted probabilities."""

import numpy as np

from grader.metrics.bins import WHOLE, Bins
from grader.metrics.labels import each_class
from grader.metrics.metric import Array, Kind, Metric, Objection, Truth
from grader.rules import Rules

# A certain mistake costs about 36 and not infinity, as in scikit-learn.
_SMALLEST_PROBABILITY = np.finfo(np.float64).eps
# Room for probabilities that were rounded before they were saved.
_SUM_TOLERANCE = 0.05


def _share_below(scores: Array, others: Array) -> Array:
    """For each score, the share of the sorted others that it exceeds. A tie counts half."""
    below = np.searchsorted(others, scores, side="left")
    below += np.searchsorted(others, scores, side="right")
    return np.asarray(below / (2 * len(others)))


def _area_under_curve(is_positive: Array, scores: Array, bins: Bins) -> Array:
    """The share of (positive, negative) pairs in the right order, as a tally for `mean`."""
    positives, negatives = np.sort(scores[is_positive]), np.sort(scores[~is_positive])
    area = _share_below(positives, negatives).sum() / len(positives)
    if bins is WHOLE:
        return np.array([[1, area]])
    # Pairs do not add up over rows. Each row's pull on the area does, and has the same variance
    # to first order, which is DeLong's estimate.
    pull = np.empty(len(scores))
    pull[is_positive] = (_share_below(scores[is_positive], negatives) - area) / len(positives)
    pull[~is_positive] = (1 - _share_below(scores[~is_positive], positives) - area) / len(negatives)
    return bins.tally(len(scores), bins.sum(area + len(scores) * pull))


def roc_auc(truth: Truth, scores: Array, bins: Bins) -> Array:
    if scores.ndim == 1:
        return _area_under_curve(truth.values == truth.positive, scores, bins)
    areas = [
        _area_under_curve(truth.values == c, scores[:, c], bins) for c in np.unique(truth.values)
    ]
    return np.asarray(np.mean(areas, axis=0))


def log_loss(truth: Truth, probabilities: Array, bins: Bins) -> Array:
    if probabilities.ndim == 1:
        of_truth = np.where(truth.values == truth.positive, probabilities, 1 - probabilities)
    else:
        # Dividing by the row's sum keeps the tolerance above from being worth any points.
        rows = np.arange(len(probabilities))
        of_truth = probabilities[rows, truth.values] / probabilities.sum(axis=1)
    logarithms = np.log(of_truth.clip(_SMALLEST_PROBABILITY, 1 - _SMALLEST_PROBABILITY))
    return bins.tally(len(logarithms), -bins.sum(logarithms))


def check_range(probabilities: Array, title: str) -> Objection | None:
    by_row = probabilities.reshape(len(probabilities), -1)
    outside = np.asarray(((by_row < 0) | (by_row > 1)).any(axis=1))
    if not outside.any():
        return None
    return Objection(
        f"{title} needs probabilities from 0 to 1, and some lie outside",
        "Send what predict_proba gives, not raw scores or percentages.",
        outside,
    )


def _check_probabilities(probabilities: Array, rules: Rules) -> Objection | None:
    if objection := check_range(probabilities, "Log loss"):
        return objection
    if probabilities.ndim == 2:
        unbalanced = np.abs(probabilities.sum(axis=1) - 1) > _SUM_TOLERANCE
        if unbalanced.any():
            return Objection(
                "A row's probabilities must add up to 1, and some do not",
                "Send every column that predict_proba gives, unrounded.",
                unbalanced,
            )
    return None


METRICS = (
    Metric(
        "roc_auc",
        "ROC AUC",
        "The chance that a random positive row gets a higher score than a random negative one. "
        "Guessing gives 0.5.",
        Kind.PROBABILITY,
        higher_is_better=True,
        tally=roc_auc,
        shares=each_class,
    ),
    Metric(
        "log_loss",
        "Log loss",
        "How surprised the predicted probabilities are by the truth. A confident mistake costs "
        "the most.",
        Kind.PROBABILITY,
        higher_is_better=False,
        tally=log_loss,
        check=_check_probabilities,
    ),
)
