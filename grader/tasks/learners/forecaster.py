"""Fit a model that continues a series: on windows of its past, or on its timestamps."""

from numbers import Integral

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from grader.metrics.metric import Array
from grader.outcomes import InputError
from grader.tasks.learners.learner import Fitted, Model, Variables
from grader.tasks.learners.regressor import Regressor, predict_numbers
from grader.wording import listing, shorten

_WIDTH = "WIDTH"
_ONE_STEP = (
    "The training score is for one step ahead of true values. The forecast builds on its own "
    "predictions, which is harder."
)


class Forecaster(Regressor):
    settings = (_WIDTH,)

    @staticmethod
    def learns_from_ids(ids: pd.Series, other_columns: int) -> bool:
        """A series is often keyed by its timestamps."""
        return not other_columns or not pd.api.types.is_numeric_dtype(ids)

    def fit(self, model: Model, variables: Variables) -> Fitted:
        if (width := variables.get(_WIDTH)) is not None:
            return self._fit_on_windows(model, self._checked(width))
        try:
            return super().fit(model, variables)
        except ValueError as error:
            starts = _first_moments(self.training.features)
            if not starts or "could not convert string to float" not in str(error):
                raise
        return self._fit_on_days(model, starts)

    def _checked(self, width: object) -> int:
        widest = len(self.training.truth) - 1
        if (
            isinstance(width, bool)
            or not isinstance(width, Integral)
            or not 0 < int(width) <= widest
        ):
            raise InputError(
                f"{_WIDTH} is {shorten(repr(width))}. Set it to a whole number from 1 to "
                f"{widest:,}: how many past values the model sees."
            )
        return int(width)

    def _fit_on_windows(self, model: Model, width: int) -> Fitted:
        series, rows = self.training.truth, self.training.trial_rows
        windows = sliding_window_view(series[:-1], width)
        model.fit(windows.copy(), series[width:].copy())

        def run_forward(start: int, steps: int) -> Array:
            values = np.concatenate([series[start - width : start], np.empty(steps)])
            for step in range(steps):
                window = values[np.newaxis, step : step + width].copy()
                values[step + width] = predict_numbers(model, window)[0]
            return values[width:]

        rows = rows[rows >= width]
        if self.training.trial_as_forecast:
            trial = run_forward(rows[0], len(rows))
        else:
            trial = predict_numbers(model, windows[rows - width])
        return Fitted(trial, lambda test: run_forward(len(series), len(test)), (_ONE_STEP,))

    def _fit_on_days(self, model: Model, starts: dict[str, pd.Timestamp]) -> Fitted:
        def in_days(rows: pd.DataFrame) -> pd.DataFrame:
            days = rows.copy()
            for name, start in starts.items():
                days[name] = (_moments(rows[name]) - start) / pd.Timedelta(days=1)
            return days

        fitted = self._fit_on(model, in_days(self.training.features))
        note = (
            f"The model cannot take text, so it was given {listing(starts)} as days since the "
            f"first training row. To learn from past values instead, set {_WIDTH}."
        )
        return Fitted(fitted.trial, lambda test: fitted.predict(in_days(test)), (note,))


def _first_moments(features: pd.DataFrame) -> dict[str, pd.Timestamp]:
    """Of each text column that holds only timestamps."""
    text = features.select_dtypes(exclude=["number", "bool"])
    moments = {name: _moments(text[name]) for name in text.columns}
    return {name: column.iloc[0] for name, column in moments.items() if column.notna().all()}


def _moments(cells: pd.Series) -> pd.Series[pd.Timestamp]:
    return pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True)
