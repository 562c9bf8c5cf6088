"""The names that Kaggle's metrics import from a module of this name."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd


class ParticipantVisibleError(Exception):
    pass


class HostVisibleError(Exception):
    pass


def treat_as_participant_error(error_message: str, solution: Any) -> bool:
    """A message without digits cannot quote a solution that holds only numbers."""
    only_numbers = np.asarray(solution).dtype.kind in "iuf"
    return only_numbers and not any(map(str.isdigit, error_message))


def safe_call_score(
    metric_function: Callable[..., Any], solution: Any, submission: Any, **options: Any
) -> Any:
    try:
        return metric_function(solution, submission, **options)
    # Libraries refuse values with this type. Any other is a mistake in the metric.
    except ValueError as error:
        if treat_as_participant_error(str(error), solution):
            raise ParticipantVisibleError(str(error)) from error
        raise


def verify_valid_probabilities(df: pd.DataFrame, df_name: str) -> None:
    values = df.to_numpy()
    if values.dtype.kind not in "biuf" or not ((values >= 0) & (values <= 1)).all():
        raise ParticipantVisibleError(f"The {df_name} must hold only numbers from 0 to 1.")
    if not np.allclose(values.sum(axis=1), 1):
        raise ParticipantVisibleError(f"Each row of the {df_name} must add up to 1.")
