"""What many teams may honestly run. This file imports scikit-learn, which takes a second."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn import ensemble, linear_model, naive_bayes, neighbors, svm, tree
from sklearn.base import BaseEstimator
from sklearn.kernel_approximation import Nystroem
from sklearn.preprocessing import PolynomialFeatures

from grader.integrity.sheet import Rows
from grader.metrics.metric import Array, Kind
from grader.pipelines import Dataset
from grader.tasks import TASKS

# Beyond these sizes, a model is not tried: the first is of rows times columns.
_TRAINING_CELLS, _KERNEL_ROWS, _COLUMNS, _CLASSES = 300_000, 5_000, 200, 20
_CATEGORIES = 20
_MOST_NEIGHBOURS = 100
_SEEDS = (0, 42)
_HISTORY, _WIDEST_WINDOW = 20_000, 400
# A shape with more terms than this could copy anything.
_ROWS_PER_TERM = 8

Named = tuple[str, Array]


@dataclass(frozen=True)
class _Table:
    train: Array
    test: Array

    def scaled(self) -> _Table:
        mean, spread = self.train.mean(axis=0), self.train.std(axis=0)
        spread[spread == 0] = 1
        return _Table((self.train - mean) / spread, (self.test - mean) / spread)


class SimpleModels:
    """Nothing is read or fitted until it is asked for. Predictions are for the sampled rows."""

    def __init__(self, rows: Rows, load: Callable[[], Dataset]) -> None:
        self._rows, self._load = rows, load
        self._task = TASKS[rows.solution.rules.task]
        self.rows = len(rows)

    def imitations(self, values: Array) -> Iterator[Named]:
        """Plain shapes, fitted to a file itself. One may match whatever its settings were."""
        for name, terms in self._shapes:
            if not self._rows.hold_numbers:
                if 1 < len(np.unique(values)) <= _CLASSES:
                    rule = linear_model.LogisticRegression(C=1e4, max_iter=300)
                    yield name, _fitted(rule, terms, values).predict(terms)
                continue
            yield name, terms @ (terms.T @ values) / len(terms)
            if 0 <= values.min() <= values.max() <= 1:
                odds = logit(values.astype(float).clip(1e-12, 1 - 1e-12))
                yield name, expit(terms @ (terms.T @ odds) / len(terms))

    @cached_property
    def stock(self) -> list[Named]:
        """scikit-learn's usual models with their usual settings, fitted on the training rows."""
        if self._task.in_time_order:
            return list(self._forecasts())
        if not self._task.supervised or len(self._rows.solution.classes) > _CLASSES:
            return []
        small = [table for table in self._tables if len(table.train) == len(self._truth)]
        return [
            named
            for table in small
            if table.train.size <= _TRAINING_CELLS
            for named in self._stock_on(table)
        ]

    def _stock_on(self, table: _Table) -> Iterator[Named]:
        suffix = "Regressor" if self._rows.kind is Kind.NUMBER else "Classifier"
        for depth in (*range(1, 11), None):
            model = getattr(tree, f"DecisionTree{suffix}")(max_depth=depth, random_state=0)
            yield self._run(model, table)
        for seed in _SEEDS:
            yield self._run(getattr(ensemble, f"RandomForest{suffix}")(random_state=seed), table)
        for family in ("GradientBoosting", "HistGradientBoosting"):
            yield self._run(getattr(ensemble, family + suffix)(random_state=0), table)
        if suffix == "Classifier":
            yield self._run(naive_bayes.GaussianNB(), table)
        for version in (table, table.scaled()):
            yield from self._neighbours(version)
            if len(table.train) <= _KERNEL_ROWS and self._rows.kind is not Kind.PROBABILITY:
                yield self._run(svm.SVR() if suffix == "Regressor" else svm.SVC(), version)

    def _run(self, model: BaseEstimator, table: _Table) -> Named:
        _fitted(model, table.train, self._truth)
        if self._rows.kind is Kind.PROBABILITY and self._rows.hold_numbers:
            return type(model).__name__, model.predict_proba(table.test)[:, self._positive]
        return type(model).__name__, model.predict(table.test)

    def _neighbours(self, table: _Table) -> Iterator[Named]:
        """Every number of neighbours, from one search."""
        most = min(_MOST_NEIGHBOURS, len(table.train))
        search = neighbors.NearestNeighbors(n_neighbors=most).fit(table.train)
        near = self._truth[search.kneighbors(table.test, return_distance=False)]
        if self._rows.kind is Kind.NUMBER:
            answers = near.cumsum(axis=1) / np.arange(1, most + 1)
        elif self._rows.hold_numbers:
            answers = (near == self._positive).cumsum(axis=1) / np.arange(1, most + 1)
        else:
            classes = range(len(self._rows.solution.classes))
            answers = np.argmax([(near == c).cumsum(axis=1, dtype=np.uint8) for c in classes], 0)
        return (("a nearest-neighbours model", answer) for answer in answers.T)

    def _forecasts(self) -> Iterator[Named]:
        history, season = self._truth[-_HISTORY:], self._rows.solution.rules.season
        positions = self._rows.positions
        steps = int(positions.max()) + 1
        for width in sorted({1, 7, 12, 24, 48, 168, season, 2 * season}):
            periods = len(history) // width
            if periods < 2:
                continue
            by_period = history[-periods * width :].reshape(periods, width)
            for last in sorted({1, 2, 3, 4, periods}):
                for average in (np.mean, np.median):
                    season_shape = average(by_period[-last:], axis=0)
                    yield "an average of the last seasons", season_shape[positions % width]
            if width <= _WIDEST_WINDOW and steps <= _HISTORY:
                yield "a line on the last values", _continued(history, width, steps)[positions]

    @cached_property
    def _shapes(self) -> list[Named]:
        test = self._tables[-1].scaled().test if self._tables else self._rows.positions[:, None]
        shapes = [("a straight line", test)]
        numbers = self._tables[0].scaled().test if self._tables else test / test.std()
        room = len(test) // _ROWS_PER_TERM
        if numbers.shape[1] <= 20:
            squares = PolynomialFeatures(2).fit_transform(numbers)
            shapes.append(("a simple curve", np.hstack([test, squares])))
        if room >= 10:
            smooth = Nystroem(n_components=min(room, 150), random_state=0)
            shapes.append(("a smooth curve", np.hstack([test, smooth.fit_transform(numbers)])))
        return [(name, _basis(terms)) for name, terms in shapes if terms.shape[1] <= room]

    @cached_property
    def _tables(self) -> list[_Table]:
        """The columns of numbers alone, and then with the text as `get_dummies` gives it."""
        if self._task.in_time_order:
            return []
        train = self._dataset.learner.training.features.iloc[:_TRAINING_CELLS, :_COLUMNS]
        test = self._dataset.test_features().iloc[self._rows.positions][train.columns]
        numbers = [name for name in train if pd.api.types.is_numeric_dtype(train[name])]
        texts = [n for n in train if n not in numbers and train[n].nunique() <= _CATEGORIES]
        levels = [(n, level) for n in texts for level in sorted(train[n].dropna().unique())]

        def finite(frame: pd.DataFrame) -> pd.DataFrame:
            values = frame[numbers].astype(float)
            return values.where(values.abs() < 1e15)

        def encode(frame: pd.DataFrame, levels: list[tuple[str, str]]) -> Array:
            filled = finite(frame).fillna(finite(train).median()).fillna(0)
            return np.column_stack([filled, *(frame[n] == level for n, level in levels)])

        choices = ([[]] if numbers else []) + ([levels[:_COLUMNS]] if levels else [])
        return [_Table(encode(train, each), encode(test, each)) for each in choices]

    @cached_property
    def _dataset(self) -> Dataset:
        return self._load()

    @property
    def _truth(self) -> Array:
        return self._dataset.learner.training.truth

    @property
    def _positive(self) -> int:
        return self._rows.solution.public.truth.positive


def _fitted(model: BaseEstimator, features: Array, target: Array) -> BaseEstimator:
    # That a rule has not quite converged only makes it a poorer match.
    with warnings.catch_warnings(action="ignore"):
        return model.fit(features, target)


def _basis(terms: Array) -> Array:
    """Uncorrelated columns of unit size, which span the terms and a constant."""
    vectors, sizes, _ = np.linalg.svd(np.column_stack([np.ones(len(terms)), terms]), False)
    return np.asarray(vectors[:, sizes > sizes[0] * 1e-10] * np.sqrt(len(terms)))


def _continued(history: Array, width: int, steps: int) -> Array:
    windows = np.lib.stride_tricks.sliding_window_view(history[:-1], width)
    line = linear_model.LinearRegression().fit(windows, history[width:])
    series = np.concatenate([history[-width:], np.zeros(steps)])
    for step in range(steps):
        ahead = series[step : step + width] @ line.coef_ + line.intercept_
        series[step + width] = min(max(ahead, -1e15), 1e15)
    return series[width:]
