"""A challenge's features, prepared in each of the ways that a beginner is likely to."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from grader.metrics.metric import Array
from grader.pipelines import Dataset

_MOST_ROWS, _MOST_COLUMNS, _MOST_CATEGORIES = 25_000, 500, 400
_MOST_CELLS = 2_000_000
_LARGEST = 1e15


@dataclass(frozen=True, eq=False)
class Features:
    train: Array
    truth: Array
    test: Array

    def scaled(self) -> Features:
        mean, spread = self.train.mean(axis=0), self.train.std(axis=0)
        spread[spread == 0] = 1
        return Features((self.train - mean) / spread, self.truth, (self.test - mean) / spread)

    def after_a_split(self) -> Features:
        """What is left to someone who holds a fifth back as tutorials do, and never refits."""
        kept, _ = train_test_split(np.arange(len(self.train)), test_size=0.2, random_state=42)
        return replace(self, train=self.train[kept], truth=self.truth[kept])


def prepare(dataset: Dataset, positions: Array, in_time_order: bool) -> list[Features]:
    """For those test rows. The first has the fewest columns, and the last has the most."""
    training = dataset.learner.training
    train = training.features.iloc[-_MOST_ROWS:, :_MOST_COLUMNS]
    levels = train.select_dtypes(exclude=["number", "bool"]).nunique()
    width = train.shape[1] + int(levels[levels <= _MOST_CATEGORIES].sum())
    rows = min(len(train), _MOST_CELLS // max(width, 1))
    train = train.iloc[-rows:]
    test = dataset.test_features().iloc[positions][train.columns]
    tables = _calendars(train, test, positions) if in_time_order else _encodings(train, test)
    return [Features(own, training.truth[-rows:], other) for own, other in tables]


def _encodings(train: pd.DataFrame, test: pd.DataFrame) -> Iterator[tuple[Array, Array]]:
    """The numbers alone, and then with the text as `get_dummies` gives it."""
    numbers = [name for name in train if pd.api.types.is_numeric_dtype(train[name])]
    both = pd.concat([train, test], ignore_index=True)
    texts = [n for n in train if n not in numbers and both[n].nunique() <= _MOST_CATEGORIES]
    levels = [(n, level) for n in texts for level in sorted(both[n].dropna().unique(), key=str)]
    values = both[numbers].astype(float)
    values = values.where(values.abs() < _LARGEST)
    known = values[: len(train)]
    fillings = [known.median(), known.mean()] if values.isna().any(axis=None) else [known.mean()]
    dummies = [both[name] == level for name, level in levels[:_MOST_COLUMNS]]
    for extra in [dummies[:0]] * bool(numbers) + [dummies] * bool(dummies):
        for filling in fillings:
            table = np.column_stack([values.fillna(filling).fillna(0), *extra])
            yield table[: len(train)], table[len(train) :]


def _calendars(
    train: pd.DataFrame, test: pd.DataFrame, positions: Array
) -> Iterator[tuple[Array, Array]]:
    """The hour and the weekday of the first column of dates, and then with the time itself."""
    steps = np.concatenate([np.arange(len(train)), len(train) + positions])
    calendar = []
    for name in train.select_dtypes(exclude=["number", "bool"]):
        cells = pd.concat([train[name], test[name]])
        times = pd.to_datetime(cells, errors="coerce", format="ISO8601", utc=True)
        if times.notna().all():
            calendar = [times.dt.hour, times.dt.day_of_week]
            break
    for columns in filter(None, (calendar, [*calendar, steps / 168])):
        table = np.column_stack(columns).astype(float)
        yield table[: len(train)], table[len(train) :]
