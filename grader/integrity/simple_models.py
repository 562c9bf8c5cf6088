"""What many teams may honestly run. This file imports scikit-learn, which takes a second."""

import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy.special import expit, logit
from sklearn import cluster, ensemble, linear_model, mixture, naive_bayes, neighbors, svm, tree
from sklearn.base import BaseEstimator, clone
from sklearn.kernel_approximation import Nystroem
from sklearn.preprocessing import PolynomialFeatures

from grader.integrity.features import Features, prepare
from grader.integrity.sheet import Rows
from grader.metrics.metric import Array, Kind
from grader.pipelines import Dataset
from grader.tasks import TASKS

# Once fitting has taken this long in all, no other model is begun.
FITTING_SECONDS = 120
# Beyond these sizes, a model is not tried: the first is of rows times columns.
_TRAINING_CELLS, _KERNEL_ROWS, _CLASSES = 300_000, 5_000, 20
_MOST_NEIGHBOURS = 60
_SEEDS = (0, 42)
_DEPTHS = (*range(1, 11), None)
_SETTINGS: dict[str, tuple[float, ...]] = {
    "max_depth": (3, 5, 10),
    "min_samples_leaf": (2, 3, 5, 10, 20),
    "learning_rate": (0.01, 0.05, 0.2),
    "n_estimators": (50, 200),
    "C": (0.1, 10, 100),
}
_HISTORY, _WIDEST_WINDOW = 20_000, 400
# A shape with more terms than this could copy anything.
_ROWS_PER_TERM = 8


@dataclass(frozen=True, eq=False)
class Guess:
    name: str
    answers: Array
    recipe: tuple[BaseEstimator, Features] | None = None
    """Unfitted, for trying other settings."""


class SimpleModels:
    """Nothing is read or fitted until it is asked for. Predictions are for the sampled rows."""

    def __init__(self, rows: Rows, load: Callable[[], Dataset]) -> None:
        self._rows, self._load = rows, load
        self._task = TASKS[rows.solution.rules.task]
        self._positive = rows.solution.public.truth.positive
        self._seconds = 0.0
        self._variants: dict[Guess, list[Guess]] = {}
        self.rows = len(rows)

    def imitations(self, values: Array) -> Iterator[tuple[str, Array]]:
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
    def stock(self) -> list[Guess]:
        """scikit-learn's usual models with their default settings, and trees of each depth."""
        tables = [table for table in self._tables if table.train.size <= _TRAINING_CELLS]
        if not self._task.supervised:
            return [guess for table in tables for guess in self._clusterings(table)]
        if self._task.in_time_order:
            return [*self._forecasts(), *(g for table in tables for g in self._defaults(table))]
        if len(self._rows.solution.classes) > _CLASSES:
            return []
        tables += [table.after_a_split() for table in tables if len(table.train) >= 5]
        return [guess for table in tables for guess in self._defaults(table)]

    @property
    def out_of_time(self) -> bool:
        return self._seconds > FITTING_SECONDS

    def variants(self, guess: Guess) -> list[Guess]:
        """The same model with one setting changed to a round number."""
        if guess.recipe and guess not in self._variants:
            model, table = guess.recipe
            self._variants[guess] = [
                variant
                for name in model.get_params()
                for value in _SETTINGS.get(name, ())
                for variant in self._run(clone(model).set_params(**{name: value}), table)
            ]
        return self._variants.get(guess, [])

    def _defaults(self, table: Features) -> Iterator[Guess]:
        suffix = "Regressor" if self._rows.kind is Kind.NUMBER else "Classifier"
        for version in (table, table.scaled()):
            yield from self._neighbours(version)
            if len(table.train) <= _KERNEL_ROWS and self._rows.kind is not Kind.PROBABILITY:
                yield from self._run(svm.SVR() if suffix == "Regressor" else svm.SVC(), version)
        if suffix == "Classifier":
            yield from self._run(naive_bayes.GaussianNB(), table)
        for family in ("HistGradientBoosting", "GradientBoosting"):
            yield from self._run(getattr(ensemble, family + suffix)(random_state=0), table)
        for seed in _SEEDS:
            grow = partial(getattr(tree, f"DecisionTree{suffix}"), random_state=seed)
            for depth in _DEPTHS:
                yield from self._run(grow(max_depth=depth), table, tunable=depth is None)
            yield from self._run(
                getattr(ensemble, f"RandomForest{suffix}")(random_state=seed), table
            )

    def _run(self, model: BaseEstimator, table: Features, tunable: bool = True) -> Iterator[Guess]:
        if self.out_of_time:
            return
        start = time.thread_time()
        try:
            fitted = _fitted(clone(model), table.train, table.truth)
            if self._rows.kind is Kind.PROBABILITY and self._rows.hold_numbers:
                answers = fitted.predict_proba(table.test)[:, self._positive]
            else:
                answers = fitted.predict(table.test)
        except ValueError, IndexError:  # too few rows or classes, for a student as well
            return
        finally:
            self._seconds += time.thread_time() - start
        yield Guess(type(model).__name__, answers, (model, table) if tunable else None)

    def _neighbours(self, table: Features) -> Iterator[Guess]:
        """Every number of neighbours, from one search."""
        most = min(_MOST_NEIGHBOURS, len(table.train))
        search = neighbors.NearestNeighbors(n_neighbors=most).fit(table.train)
        near = table.truth[search.kneighbors(table.test, return_distance=False)]
        if self._rows.hold_numbers:
            values = near if self._rows.kind is Kind.NUMBER else near == self._positive
            answers = values.cumsum(axis=1) / np.arange(1, most + 1)
        else:
            classes = range(len(self._rows.solution.classes))
            answers = np.argmax([(near == c).cumsum(axis=1, dtype=np.uint8) for c in classes], 0)
        return (Guess("nearest neighbours", answer) for answer in answers.T.astype(np.float32))

    def _clusterings(self, table: Features) -> Iterator[Guess]:
        groups = min(len(np.unique(self._rows.truth)), _CLASSES)
        for rows in (table.test, table.scaled().test):
            for family in (cluster.KMeans, mixture.GaussianMixture):
                model = family(groups, n_init=3, random_state=0)
                yield from self._run(model, Features(rows, np.zeros(len(rows)), rows))

    def _forecasts(self) -> Iterator[Guess]:
        history, season = self._tables[0].truth[-_HISTORY:], self._rows.solution.rules.season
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
                    yield Guess("an average of seasons", season_shape[positions % width])
            if width <= _WIDEST_WINDOW and steps <= _HISTORY:
                yield Guess("a line on past values", _continued(history, width, steps)[positions])

    @cached_property
    def _shapes(self) -> list[tuple[str, Array]]:
        if not self._tables:
            return []
        numbers, everything = (self._tables[place].scaled().test for place in (0, -1))
        shapes, room = [("a straight line", everything)], len(numbers) // _ROWS_PER_TERM
        if numbers.shape[1] <= 20:
            squares = PolynomialFeatures(2).fit_transform(numbers)
            shapes.append(("a simple curve", np.hstack([everything, squares])))
        if (spare := room - everything.shape[1]) >= 10:
            bumps = Nystroem(n_components=min(spare, 150), random_state=0).fit_transform(numbers)
            shapes.append(("a smooth curve", np.hstack([everything, bumps])))
        return [(name, _basis(terms)) for name, terms in shapes if terms.shape[1] <= room]

    @cached_property
    def _tables(self) -> list[Features]:
        return prepare(self._load(), self._rows.positions, self._task.in_time_order)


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
