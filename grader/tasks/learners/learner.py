"""What a learner is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import pyarrow as pa

from grader.metrics.metric import Array
from grader.outcomes import InputError
from grader.rules import Rules
from grader.tables.table import Column
from grader.wording import count

Model = Any
"""Whatever a student hands in. It may lack any method, and return anything."""

Variables = Mapping[str, object]
"""What a student's file has defined."""


@dataclass(frozen=True)
class Training:
    """The published training rows. This goes into a student's job."""

    features: pd.DataFrame
    truth: Array
    """As metrics take it. Zeros where the task has no labels."""
    trial_rows: Array
    """The rows that a fitted model is tried on, in rising order. The last row is among them."""
    target: str
    classes: tuple[str, ...]
    positive: int | None
    rules: Rules
    trial_as_forecast: bool = False
    """Whether the trial rows are the last few, to be forecast as the test rows would be."""


@dataclass(frozen=True)
class Fitted:
    """Predictions are in the form that their Kind states."""

    trial: Array
    """For the trial rows, less any at the start that the model cannot be asked about."""
    predict: Callable[[pd.DataFrame], Array]
    notes: tuple[str, ...] = ()


class Learner(ABC):
    """Made by the worker and pickled into the job, so it knows only what is published."""

    estimator_types: ClassVar[tuple[str, ...]]
    """The values of scikit-learn's tag that suit the task."""
    wanted: ClassVar[str]
    """What to use instead of a model of another type."""
    settings: ClassVar[tuple[str, ...]] = ()
    """The variables that it reads from a student's file."""

    def __init__(self, training: Training) -> None:
        self.training = training

    @staticmethod
    def learns_from_ids(ids: pd.Series, other_columns: int) -> bool:
        return False

    @abstractmethod
    def fit(self, model: Model, variables: Variables) -> Fitted:
        """Runs in the job. Raises InputError, or whatever the model raises."""

    def is_well_formed(self, predictions: Array) -> bool:
        """Whether an array from a job has the form of this task's predictions."""
        return predictions.ndim == 1 and predictions.dtype == np.float64

    def write(self, predictions: Array) -> list[Column]:
        return [number_column(self.training.target, predictions)]

    def _fit_for_trial(
        self, model: Model, features: pd.DataFrame, target: pd.Series | None
    ) -> pd.DataFrame:
        """Fits on a copy, which a transformer may change in place, and gives the trial rows."""
        model.fit(features.copy(), target)
        return features.iloc[self.training.trial_rows].reset_index(drop=True)


def number_column(name: str, values: Array) -> Column:
    """Arrow writes the shortest text that reads back as the same number."""
    return Column(name, pa.chunked_array([pa.array(values).cast(pa.string())]))


def ask(model: Model, method: str, rows: pd.DataFrame | Array) -> Array:
    """One value for each row."""
    if not hasattr(model, method):
        raise InputError(
            f"The model has no {method} method. If it is a pipeline, its last step must be a "
            "model, not a transformer."
        )
    expected = len(rows)
    values = np.asarray(getattr(model, method)(rows))
    if values.shape not in ((expected,), (expected, 1)):
        raise InputError(
            f"{method} was given {count(expected, 'row')} and returned {describe_shape(values)}. "
            "Return one value for each row, and let no step drop rows."
        )
    return values.ravel()


def describe_shape(values: Array) -> str:
    return f"an array of shape {values.shape}" if values.ndim else "no array"


def as_numbers(values: Array) -> Array:
    try:
        numbers = values.astype(np.float64)
    except TypeError, ValueError:
        raise InputError("The model's predictions must be numbers, and some are not.") from None
    if gaps := np.count_nonzero(~np.isfinite(numbers)):
        raise InputError(
            f"{count(int(gaps), 'prediction is', 'predictions are')} NaN or infinite. Look for "
            "gaps that pass through the model, a division by zero, or values that keep growing."
        )
    return numbers
