"""A constant, a linear model and boosted trees."""

from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge

from grader.design.baselines.rung import Ladder, Lesson, Rung
from grader.metrics.metric import Array, Kind

_PREPARE = "Fill the gaps, scale the numbers and one-hot encode the text"
_BEYOND = (
    "Compare models by cross-validation on the training rows, not on the public board. Look at "
    "the rows that your best one gets wrong, and make new features from what they share."
)


def _commonest(lesson: Lesson) -> Array:
    shares = np.bincount(lesson.truth) / len(lesson.truth)
    if lesson.wanted is Kind.PROBABILITY:
        return np.tile(shares, (len(lesson.test), 1))
    return np.full(len(lesson.test), shares.argmax())


def _classify(model: Any, lesson: Lesson) -> Array:
    if not np.ptp(lesson.fitted_truth):
        return _commonest(lesson)
    model.fit(lesson.encoded[0], lesson.fitted_truth)
    if lesson.wanted is not Kind.PROBABILITY:
        return lesson.ask(model.predict)
    # A very rare class may be missing from the fitted rows.
    probabilities = np.zeros((len(lesson.test), lesson.truth.max() + 1))
    probabilities[:, model.classes_] = lesson.ask(model.predict_proba)
    return probabilities


def _regress(model: Any, lesson: Lesson) -> Array:
    return lesson.ask(model.fit(lesson.encoded[0], lesson.fitted_truth).predict)


def _boosting(lesson: Lesson) -> dict[str, float]:
    """Fewer and larger steps than the default, and leaves that a small table can fill."""
    return {
        "max_iter": 40,
        "learning_rate": 0.2,
        "l2_regularization": 1,
        "min_samples_leaf": min(20, 1 + len(lesson.truth) // 20),
        "early_stopping": False,
        "random_state": 0,
    }


CLASSIFICATION = Ladder(
    (
        Rung(
            "Most common class",
            _commonest,
            "A model can learn noise. Check yours against a `DummyClassifier`.",
        ),
        Rung(
            "Logistic regression",
            lambda lesson: _classify(LogisticRegression(tol=1e-3, max_iter=200), lesson),
            f"{_PREPARE}, then fit a `LogisticRegression`.",
        ),
        Rung(
            "Gradient boosting",
            lambda lesson: _classify(HistGradientBoostingClassifier(**_boosting(lesson)), lesson),
            "Trees find thresholds, and columns that matter together. Fit a "
            "`HistGradientBoostingClassifier`.",
        ),
    ),
    _BEYOND,
    goal="Predict the class {target} for each row of `test.csv`.",
)
REGRESSION = Ladder(
    (
        Rung(
            "Mean",
            lambda lesson: np.full(len(lesson.test), lesson.truth.mean()),
            "A model can learn noise. Check yours against a `DummyRegressor`.",
        ),
        Rung(
            "Linear regression",
            lambda lesson: _regress(Ridge(), lesson),
            f"{_PREPARE}, then fit a `Ridge` regression.",
        ),
        Rung(
            "Gradient boosting",
            lambda lesson: _regress(HistGradientBoostingRegressor(**_boosting(lesson)), lesson),
            "Trees find curves, and columns that matter together. Fit a "
            "`HistGradientBoostingRegressor`.",
        ),
    ),
    _BEYOND,
    goal="Predict the number {target} for each row of `test.csv`.",
)
