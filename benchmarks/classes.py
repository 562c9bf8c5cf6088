"""Simulated honest teams, who fit real scikit-learn models to a built-in challenge."""

import warnings
from collections.abc import Callable
from functools import cache
from io import BytesIO

import numpy as np
import pandas as pd
from sklearn import cluster, ensemble, linear_model, mixture, neighbors, svm, tree
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from threadpoolctl import threadpool_limits

from challenges.builtin import BUILTINS
from grader.matching.submission import read_predictions
from grader.pipelines import load_dataset
from grader.publishing import prepare

# Each is a model with the settings that students try, the default first, and how many choose it.
Choice = tuple[str, Callable, tuple, int]


def _supervised(suffix: str) -> list[Choice]:
    def of(module, name):
        return getattr(module, name + suffix)

    def line(strength):
        if suffix == "Regressor":
            return linear_model.Ridge(1 / strength)
        return linear_model.LogisticRegression(C=strength, max_iter=300)

    def curve(degree):
        return make_pipeline(PolynomialFeatures(degree), StandardScaler(), line(1))

    def kernel(strength):
        return (svm.SVR if suffix == "Regressor" else svm.SVC)(C=strength)

    def boosting(rate):
        return of(ensemble, "HistGradientBoosting")(learning_rate=rate)

    def forest(leaf):
        return of(ensemble, "RandomForest")(min_samples_leaf=leaf)

    return [
        ("line", line, (1, 0.01, 0.1, 10, 100), 5),
        ("curve", curve, (2, 3), 1),
        ("neighbours", of(neighbors, "KNeighbors"), (5, 1, 3, 7, 10, 15), 3),
        ("tree", lambda depth: of(tree, "DecisionTree")(max_depth=depth), (None, 3, 5, 8), 2),
        ("forest", forest, (1, 2, 3, 5, 10, 20), 4),
        ("boosting", boosting, (0.1, 0.02, 0.03, 0.05, 0.2), 2),
        ("kernel", kernel, (1, 0.1, 3, 10, 100), 2),
    ]


_CLUSTERERS: list[Choice] = [
    ("k-means", cluster.KMeans, (3, 2, 4, 5, 6, 8), 5),
    ("mixture", mixture.GaussianMixture, (3, 2, 4, 5, 6), 3),
    ("ward", cluster.AgglomerativeClustering, (3, 2, 4, 5, 6), 1),
]
_WIDTHS = (24, 168, 48, 72, 200, 336)
# Keeps the simulation short. Students with a slow model do the same.
_SLOW_MODELS_ROWS = 3_000


class Install:
    """One draw of a built-in challenge."""

    def __init__(self, slug: str, secret: int = 0) -> None:
        self.blueprint = drawn = BUILTINS[slug](np.random.default_rng(secret))
        files = prepare(drawn.train, drawn.test, drawn.solution, drawn.rules)
        self.solution = files.loaded
        self.dataset = load_dataset(self.solution, files.train, files.test)
        self.task = drawn.rules.task
        self.baselines = [
            read_predictions(each.predictions, self.solution.published)[0]
            for each in drawn.baselines
        ]
        self.ids = pd.read_csv(BytesIO(files.test))["id"]
        self.choices = (
            _CLUSTERERS
            if self.task == "clustering"
            else _supervised("Classifier" if self.task == "classification" else "Regressor")
        )
        self.fit = cache(self._fit)

    def honest(self, rng: np.random.Generator, family: str | None = None) -> np.ndarray:
        """Half keep the default setting, and half take a seed that many others do."""
        weights = np.array([w * (family in (None, name)) for name, *_, w in self.choices])
        index = int(rng.choice(len(weights), p=weights / weights.sum()))
        name, _, settings, _ = self.choices[index]
        setting = settings[0 if rng.random() < 0.5 else rng.integers(len(settings))]
        seed = int(rng.choice([0, 42]) if rng.random() < 0.5 else rng.integers(100, 10_000))
        seeded = name in ("tree", "forest", "k-means", "mixture")
        # How the table is prepared. For a forecast, that is the window.
        style = int(rng.choice(6, p=[0.3, 0.3, 0.15, 0.15, 0.05, 0.05]))
        return self.fit(index, setting, seed if seeded else 0, style)

    def upload(self, predictions: np.ndarray) -> bytes:
        classes = self.solution.classes
        values = np.array(classes)[predictions] if classes else predictions
        return pd.Series(values, self.ids, name=self.solution.target).to_csv().encode()

    def _fit(self, index: int, setting: object, seed: int, style: int) -> np.ndarray:
        name, make, *_ = self.choices[index]
        model = make(setting)
        if "random_state" in model.get_params():
            model.set_params(random_state=seed)
        truth = self.dataset.learner.training.truth
        with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
            if self.task == "forecasting":
                return self._forecast(model if name != "curve" else self.choices[0][1](1), style)
            train, test = self._prepared(style)
            if self.task == "clustering":
                return np.unique(model.fit_predict(test), return_inverse=True)[1]
            rows = np.arange(len(train))
            if style >= 4:  # kept a fifth back for validation, and did not fit again
                rows = train_test_split(rows, test_size=0.2, random_state=42)[0]
            if name in ("kernel", "forest"):
                rows = rows[:_SLOW_MODELS_ROWS]
            if name == "curve":
                train, test = train[:, :8], test[:, :8]
            return model.fit(train[rows], truth[rows]).predict(test)

    def _prepared(self, style: int) -> tuple[np.ndarray, np.ndarray]:
        train = self.dataset.learner.training.features
        both = pd.concat([train, self.dataset.test_features()])
        both = pd.get_dummies(both) if style in (2, 3) else both.select_dtypes("number")
        known = both[: len(train)]
        both = both.fillna(known.mean() if style % 2 else known.median()).astype(float)
        if style % 2:
            both[:] = StandardScaler().fit(both[: len(train)]).transform(both)
        return both[: len(train)].to_numpy(), both[len(train) :].to_numpy()

    def _forecast(self, model, style: int) -> np.ndarray:
        """Step by step with a line, and from the calendar with any other model."""
        history, width = self.dataset.learner.training.truth, _WIDTHS[style]
        steps = len(self.ids)
        if isinstance(model, linear_model.Ridge):
            windows = np.lib.stride_tricks.sliding_window_view(history[:-1], width)
            model.fit(windows, history[width:])
            series = list(history)
            for _ in range(steps):
                series.append(model.coef_ @ series[-width:] + model.intercept_)
            return np.array(series[-steps:])
        hours = np.arange(len(history) + steps)
        calendar = np.column_stack([hours % 24, hours // 24 % 7, hours / 168][: 2 + style % 2])
        recent = slice(168 * (style // 2), len(history))
        return model.fit(calendar[recent], history[recent]).predict(calendar[-steps:])
