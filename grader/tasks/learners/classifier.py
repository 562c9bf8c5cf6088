"""Fit a model that predicts classes, or their probabilities."""

from functools import partial
from io import BytesIO

import numpy as np
import pandas as pd

from grader.metrics import metrics_of
from grader.metrics.metric import Array
from grader.outcomes import InputError
from grader.tables.table import Column, column_of
from grader.tables.writer import write_csv
from grader.tasks.learners.learner import (
    Fitted,
    Learner,
    Model,
    Training,
    Variables,
    as_numbers,
    ask,
    describe_shape,
    number_column,
)
from grader.wording import count, listing, quote

_RAW_SCORES = np.array([-2.0, 2.0])


class Classifier(Learner):
    estimator_types = ("classifier",)
    wanted = "a classifier, such as LogisticRegression or RandomForestClassifier"

    def __init__(self, training: Training) -> None:
        super().__init__(training)
        self._labels = as_pandas_reads(training.classes)
        self._code_of: dict[object, int] = {
            label: code
            for labels in (training.classes, self._labels)
            for code, label in enumerate(labels)
        }

    def fit(self, model: Model, variables: Variables) -> Fitted:
        def predict(rows: pd.DataFrame) -> Array:
            return self._codes(ask(model, "predict", rows))

        return Fitted(predict(self._fit_on_labels(model)), predict)

    def is_well_formed(self, predictions: Array) -> bool:
        if predictions.ndim != 1 or predictions.dtype != np.int64:
            return False
        return bool(((predictions >= 0) & (predictions < len(self.training.classes))).all())

    def write(self, predictions: Array) -> list[Column]:
        return [column_of(self.training.target, self.training.classes).take(predictions)]

    def _fit_on_labels(self, model: Model) -> pd.DataFrame:
        target = pd.Series(self._labels.array.take(self.training.truth), name=self.training.target)
        return self._fit_for_trial(model, self.training.features, target)

    def _codes(self, labels: Array) -> Array:
        rows, distinct = pd.factorize(labels, use_na_sentinel=False)
        if strangers := [label for label in distinct.tolist() if label not in self._code_of]:
            raise InputError(
                f"The model gave {quote(str(strangers[0]))}, which is no class of this "
                f"challenge. Predict the labels that fit got: {listing(self.training.classes)}."
            )
        return np.array([self._code_of[label] for label in distinct.tolist()], np.int64)[rows]


class ProbabilityClassifier(Classifier):
    def fit(self, model: Model, variables: Variables) -> Fitted:
        trial = self._fit_on_labels(model)
        # Only a fitted search knows which methods its best model has.
        if hasattr(model, "predict_proba"):
            predict = partial(self._scores, model, "predict_proba")
            return Fitted(predict(trial), predict)
        rules = self.training.rules
        ranking = metrics_of(rules)[0]
        if not hasattr(model, "decision_function") or ranking.check(_RAW_SCORES, rules):
            raise InputError(
                f"{ranking.title} needs probabilities, and the model has no predict_proba. Wrap "
                "it in CalibratedClassifierCV, or choose one that has, such as LogisticRegression."
            )
        predict = partial(self._scores, model, "decision_function")
        note = "The model has no predict_proba, so its decision_function was scored."
        return Fitted(predict(trial), predict, (note,))

    def is_well_formed(self, predictions: Array) -> bool:
        columns = (len(self.training.classes),) if self.training.positive is None else ()
        return predictions.shape[1:] == columns and predictions.dtype == np.float64

    def write(self, predictions: Array) -> list[Column]:
        if predictions.ndim == 1:
            return [number_column(self.training.target, predictions)]
        return list(map(number_column, self.training.classes, predictions.T, strict=True))

    def _scores(self, model: Model, method: str, rows: pd.DataFrame) -> Array:
        # A fold of the training rows may lack a class.
        seen = np.unique(self.training.truth)
        expected = (len(rows), len(seen))
        scores = np.asarray(getattr(model, method)(rows))
        if method == "decision_function" and scores.ndim == 1:
            scores = np.column_stack([-scores, scores])
        labels = getattr(model, "classes_", self._labels.iloc[seen].sort_values())
        codes = self._codes(np.asarray(labels))
        if scores.shape != expected or sorted(codes) != seen.tolist():
            raise InputError(
                f"{method} was given {count(expected[0], 'row')} and returned "
                f"{describe_shape(scores)}. Return a column for each of the {expected[1]:,} "
                "classes, in the order of classes_."
            )
        by_code = np.zeros((len(rows), len(self._labels)))
        by_code[:, codes] = as_numbers(scores)
        return by_code if self.training.positive is None else by_code[:, self.training.positive]


def as_pandas_reads(classes: tuple[str, ...]) -> pd.Series:
    """So that class_weight={0: 1} works. They stay text where pandas would lose or merge some,
    or make fractions of them, which scikit-learn takes for a regression."""
    labels = pd.read_csv(BytesIO(write_csv([column_of("label", classes)])))["label"]
    fractional = labels.dtype.kind == "f" and (labels % 1 != 0).any()
    return pd.Series(classes) if fractional or labels.nunique() < len(classes) else labels
