"""What a baseline is made from, and what it may know."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from grader.design.fields import Field
from grader.metrics.metric import Array, Kind

# More rows would make a baseline slower and hardly better.
_FITTED_ROWS = 20_000
_CATEGORIES = 12
_COLUMNS_FOR_CATEGORIES = 500
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class Lesson:
    features: Sequence[Field]
    train: Array
    """The table's rows in the order of train.csv."""
    test: Array
    truth: Array
    """Of the training rows: numbers, or positions among the challenge's classes."""
    wanted: Kind
    season: int

    @property
    def fitted_truth(self) -> Array:
        return self.truth[:_FITTED_ROWS]

    @cached_property
    def encoded(self) -> tuple[Array, Array]:
        """The first training rows and the test rows: gaps filled, numbers scaled, text one-hot."""
        is_number = np.array([field.is_ordered for field in self.features])
        room = _COLUMNS_FOR_CATEGORIES // max(1, int((~is_number).sum()))
        one_hot = OneHotEncoder(
            handle_unknown="infrequent_if_exist",
            max_categories=min(_CATEGORIES, max(2, room)),
            sparse_output=False,
        )
        fill = SimpleImputer(add_indicator=True, keep_empty_features=True)
        encoder = make_column_transformer(
            (make_pipeline(fill, StandardScaler()), is_number), (one_hot, ~is_number)
        )
        train = encoder.fit_transform(self._table(self.train[:_FITTED_ROWS]))
        test = np.empty((len(self.test), train.shape[1]), dtype=np.float32)
        for rows in batches(test):
            test[rows] = encoder.transform(self._table(self.test[rows]))
        return train.astype(np.float32), test

    def ask(self, method: Callable[[Array], Array]) -> Array:
        """A fitted model's answers for the test rows."""
        test = self.encoded[1]
        return np.concatenate([method(test[rows]) for rows in batches(test)])

    def _table(self, rows: Array) -> Array:
        return np.column_stack([field.values[rows] for field in self.features])


def batches(table: Array) -> Iterator[slice]:
    """scikit-learn copies what it is given, which would multiply a large table's memory."""
    step = max(1, _CELLS_AT_ONCE // table.shape[1])
    return (slice(start, start + step) for start in range(0, len(table), step))


@dataclass(frozen=True)
class Rung:
    name: str
    predict: Callable[[Lesson], Array]
    """For the test rows. Probabilities come as a column for each class."""
    advice: str
    """How to build it, in Markdown. This is the hint of the rung below."""
    suits: Callable[[Lesson], bool] = lambda lesson: True


@dataclass(frozen=True)
class Ladder:
    rungs: tuple[Rung, ...]
    beyond: str
    """The hint of the best rung."""
    goal: str
    """What students are asked to do, with a place for the {target}."""
