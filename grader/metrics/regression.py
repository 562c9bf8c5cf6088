"""Metrics of predicted numbers. All are functions of sums over the rows."""

from dataclasses import dataclass

import numpy as np

from grader.metrics.metric import Array, Kind, Metric, Need, Objection, Truth
from grader.rules import Rules

# Far enough below the largest float that a sum of squared errors cannot overflow.
_LARGEST_PREDICTION = 1e100


@dataclass(frozen=True)
class Errors:
    rows: int
    absolute: np.float64
    squared: np.float64
    truth: Truth


def sum_errors(truth: Truth, predictions: Array) -> Errors:
    errors = predictions - truth.values
    absolute = np.abs(errors, out=errors).sum()
    return Errors(len(errors), absolute, np.square(errors, out=errors).sum(), truth)


def sum_log_errors(truth: Truth, predictions: Array) -> Errors:
    return sum_errors(Truth(np.log1p(truth.values)), np.log1p(predictions))


def _mean_squared(errors: Errors) -> float:
    return errors.squared / errors.rows


def _mean_absolute(errors: Errors) -> float:
    return errors.absolute / errors.rows


def _root_mean_squared(errors: Errors) -> float:
    return float(np.sqrt(_mean_squared(errors)))


def _explained_share(errors: Errors) -> float:
    values = errors.truth.values
    # Rounding leaves a constant such as 0.1 a variance just above zero.
    if values.min() == values.max():
        return np.nan
    return float(1 - _mean_squared(errors) / values.var())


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
        value=_mean_absolute,
        check=_check_size,
    ),
    Metric(
        "r2",
        "R²",
        "The share of the target's variance that is explained. 1 is perfect, and always "
        "predicting the mean gives 0.",
        Kind.NUMBER,
        higher_is_better=True,
        tally=sum_errors,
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
        value=lambda errors: _mean_absolute(errors) / errors.truth.naive_error,
        needs=frozenset({Need.NAIVE_ERROR}),
        check=_check_size,
    ),
)
