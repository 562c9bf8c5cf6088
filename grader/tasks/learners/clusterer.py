"""Fit a model that finds groups."""

import numpy as np
import pandas as pd

from grader.metrics.metric import Array
from grader.outcomes import InputError
from grader.tasks.learners.learner import Fitted, Learner, Model, Variables, ask

_REFITTED = (
    "This model has no predict method, so it clusters the test rows on their own with fit_predict."
)


class Clusterer(Learner):
    estimator_types = ("clusterer", "density_estimator")
    wanted = "a clusterer, such as KMeans or GaussianMixture"

    def fit(self, model: Model, variables: Variables) -> Fitted:
        features = self.training.features
        if hasattr(model, "fit_predict") and not hasattr(model, "predict"):
            clusters = ask(model, "fit_predict", features.copy())
            return Fitted(
                _codes(clusters[self.training.trial_rows]),
                lambda test: _codes(ask(model, "fit_predict", test)),
                (_REFITTED,),
            )

        def predict(rows: pd.DataFrame) -> Array:
            return _codes(ask(model, "predict", rows))

        return Fitted(predict(self._fit_for_trial(model, features, None)), predict)

    def is_well_formed(self, predictions: Array) -> bool:
        if predictions.ndim != 1 or predictions.dtype != np.int64:
            return False
        codes = np.unique(predictions)
        return np.array_equal(codes, np.arange(len(codes)))


def _codes(clusters: Array) -> Array:
    codes, _ = pd.factorize(clusters)
    if (codes < 0).any() or (clusters.dtype.kind == "f" and (clusters % 1 != 0).any()):
        raise InputError(
            "The model's predictions hold gaps or fractions. Give each row's cluster as a whole "
            "number or a name."
        )
    return codes.astype(np.int64)
