"""Work that is done ahead, so that no job has to wait for it."""

import pickle
import pkgutil

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils import all_estimators

from grader.tasks import TASKS


def rehearse() -> None:
    """The least that passes through what most models share: pandas, validation and BLAS."""
    rows = pickle.loads(pickle.dumps(pd.DataFrame({"a": np.arange(8.0), "b": np.ones(8)})))
    model = make_pipeline(StandardScaler(), LogisticRegression())
    model.fit(rows, pd.Series([0, 1] * 4)).predict(rows)


def _import_ahead() -> None:
    for task in TASKS.values():
        for learner in task.learners.values():
            pkgutil.resolve_name(learner)
    # Listing the estimators imports each of their modules.
    all_estimators()


def _fit_once() -> None:
    """The libraries import modules and fill caches on first use."""
    rows = pd.DataFrame({"number": np.arange(8.0), "text": ["a", "b"] * 4})
    rows = pickle.loads(pickle.dumps(rows))
    columns = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), ["number"]), (OneHotEncoder(), ["text"])
    )
    make_pipeline(columns, LogisticRegression()).fit(rows, rows["text"]).predict(rows)


_import_ahead()
_fit_once()
rehearse()
