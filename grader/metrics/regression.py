"""Metrics of predicted numbers. All are functions of sums over the rows."""

import numpy as np

from grader.metrics.bins import Bins
from grader.metrics.metric import Array, Kind, Metric, Need, Objection, Truth, mean
from grader.rules import Rules

# Far enough below the largest float that a sum of squared errors cannot overflow.
_LARGEST_PREDICTION = 1e100


def sum_errors(truth: Truth, predictions: Array, bins: Bins) -> Array:
    """The rows, their absolute errors and their squared errors."""
    errors = predictions - truth.values
    absolute = bins.sum(np.abs(errors, out=errors))
    return bins.tally(len(errors), absolute, bins.sum(np.square(errors, out=errors)))


def sum_log_errors(truth: Truth, predictions: Array, bins: Bins) -> Array:
    return sum_errors(Truth(np.log1p(truth.values)), np.log1p(predictions), bins)


def sum_errors_and_spread(truth: Truth, predictions: Array, bins: Bins) -> Array:
    """The rows, the truth's distances from its mean, their squares, and the squared errors."""
    terms = truth.values - truth.values.mean()  # centred, or its variance would lose digits
    distances, squares = bins.sum(terms), bins.sum(np.square(terms, out=terms))
    errors = np.subtract(predictions, truth.values, out=terms)
    return bins.tally(len(errors), distances, squares, bins.sum(np.square(errors, out=errors)))


def _mean_squared(sums: Array, truth: Truth) -> Array:
    return np.asarray(sums[..., 2] / sums[..., 0])


def _root_mean_squared(sums: Array, truth: Truth) -> Array:
    return np.asarray(np.sqrt(_mean_squared(sums, truth)))


def _explained_share(sums: Array, truth: Truth) -> Array:
    rows, distances, squares, squared_errors = np.moveaxis(sums, -1, 0)
    # Rounding leaves a constant such as 0.1 a variance just above zero.
    varies = truth.values.min() < truth.values.max()
    unexplained = squared_errors / (squares - distances**2 / rows)
    return np.asarray(np.where(varies, 1 - unexplained, np.nan))


def _check_size(predictions: Array, rules: Rules) -> Objection | None:
    if max(predictions.max(), -predictions.min()) <= _LARGEST_PREDICTION:
        return None
    return Objection(
        f"Some predictions lie beyond ±{_LARGEST_PREDICTION:g}",
        "The model has probably diverged: scale its inputs or lower its learning rate.",
        np.abs(predictions) > _LARGEST_PREDICTION,
    )


def _check_logarithm(predictions: Array, rules: Rules) -> Objection | None:
    if predictions.min() > -1:
        return None
    return Objection(
        "RMSLE takes the logarithm of 1 plus each prediction, and some are -1 or less",
        "Clip them at 0.",
        predictions <= -1,
    )


METRICS = (
    Metric(
        "mse",
        "MSE",
        "The mean of the squared errors. A large miss weighs far more than a small one.",
        Kind.NUMBER,
        higher_is_better=False,
        tally=sum_errors,
        value=_mean_squared,
        check=_check_size,
    ),
    Metric(
        "rmse",
        "RMSE",
        "The typical size of an error, in the target's own unit, with large misses weighing more.",
        Kind.NUMBER,
        higher_is_better=False,
        tally=sum_errors,
        value=_root_mean_squared,
        check=_check_size,
    ),
    Metric(
        "mae",
        "MAE",
        "The average size of an error, in the target's own unit.",
        Kind.NUMBER,
        higher_is_better=False,
        tally=sum_errors,
        check=_check_size,
    ),
    Metric(
        "r2",
        "R²",
        "The share of the target's variance that is explained. 1 is perfect, and always "
        "predicting the mean gives 0.",
        Kind.NUMBER,
        higher_is_better=True,
        tally=sum_errors_and_spread,
        value=_explained_share,
        check=_check_size,
    ),
    Metric(
        "rmsle",
        "RMSLE",
        "The typical error on a logarithmic scale, so that being 10% off costs about the same "
        "for small and large values.",
        Kind.NUMBER,
        higher_is_better=False,
        tally=sum_log_errors,
        value=_root_mean_squared,
        check=_check_logarithm,
    ),
    Metric(
        "mase",
        "MASE",
        "The average error, divided by that of a naive forecast on the training rows. Below 1 "
        "beats it.",
        Kind.NUMBER,
        higher_is_better=False,
        tally=sum_errors,
        value=lambda sums, truth: mean(sums, truth) / truth.naive_error,
        needs=frozenset({Need.NAIVE_ERROR}),
        check=_check_size,
    ),
)
