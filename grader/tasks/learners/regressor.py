"""Fit a model that predicts numbers."""

from functools import partial

import pandas as pd

from grader.metrics.metric import Array
from grader.tasks.learners.learner import Fitted, Learner, Model, Variables, as_numbers, ask


class Regressor(Learner):
    estimator_types = ("regressor",)
    wanted = "a regressor, such as Ridge or RandomForestRegressor"

    def fit(self, model: Model, variables: Variables) -> Fitted:
        return self._fit_on(model, self.training.features)

    def _fit_on(self, model: Model, features: pd.DataFrame) -> Fitted:
        target = pd.Series(self.training.truth, name=self.training.target, copy=True)
        trial = self._fit_for_trial(model, features, target)
        return Fitted(predict_numbers(model, trial), partial(predict_numbers, model))


def predict_numbers(model: Model, rows: pd.DataFrame | Array) -> Array:
    return as_numbers(ask(model, "predict", rows))
