import io
import pickle
import sys

import joblib
import pandas as pd
import pytest
import sklearn
import skops.io
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from tests.grader.pipelines.building import building, builtin, error, score


def with_joblib(model, compress=0):
    buffer = io.BytesIO()
    joblib.dump(model, buffer, compress)
    return buffer.getvalue()


every_form = pytest.mark.parametrize(
    ("save", "filename"),
    [
        (pickle.dumps, "model.pkl"),
        (lambda model: pickle.dumps(model, 2), "model.pickle"),
        (with_joblib, "model.joblib"),
        (lambda model: with_joblib(model, 3), "model.joblib"),
        (skops.io.dumps, "model.skops"),
    ],
)


def fitted_on_nonsense(change=lambda features: features):
    features = change(builtin("cpu-load").learner.training.features)
    return make_pipeline(StandardScaler(), Ridge(30)).fit(features, range(len(features)))


@every_form
def test_a_saved_model_is_fitted_afresh(run, save, filename):
    expected = score(run("cpu-load", building("make_pipeline(StandardScaler(), Ridge(30))")))
    result = run("cpu-load", save(fitted_on_nonsense()), filename)
    assert score(result) == expected
    assert result.notes == ("The saved model gave its steps and settings, and was fitted afresh.",)


def test_a_saved_model_needs_no_names_of_columns(run):
    for model in (Ridge(), fitted_on_nonsense(pd.DataFrame.to_numpy)):
        assert score(run("cpu-load", pickle.dumps(model), "model.pkl")) < 8


@pytest.mark.parametrize(
    ("change", "expected"),
    [(lambda X: X[["hour"]], 'on "hour", and'), (lambda X: X.to_numpy()[:, :2], "on 2 columns")],
)
def test_other_columns_mean_that_preprocessing_was_left_outside(run, change, expected):
    message = error(run("cpu-load", pickle.dumps(fitted_on_nonsense(change)), "model.pkl"))
    assert expected in message
    assert "Preprocessing belongs inside the pipeline" in message


@every_form
def test_a_model_from_another_version_names_both(run, save, filename, monkeypatch):
    retired = type("Retired", (Ridge,), {"__module__": "sklearn.linear_model"})
    monkeypatch.setattr("sklearn.linear_model.Retired", retired, raising=False)
    monkeypatch.setattr("sklearn.base.__version__", "1.2.2")
    message = error(run("cpu-load", save(retired()), filename))
    assert f"scikit-learn 1.2.2, and this site has {sklearn.__version__}" in message
    assert "Send the source" in message


def test_a_model_from_another_version_that_loads_is_scored(run, monkeypatch):
    monkeypatch.setattr("sklearn.base.__version__", "1.2.2")
    result = run("cpu-load", pickle.dumps(Ridge()), "model.pkl")
    assert score(result) < 8
    assert "scikit-learn 1.2.2" in result.notes[1]


@every_form
def test_code_of_ones_own_does_not_travel(run, save, filename, monkeypatch):
    own = type("Doubler", (FunctionTransformer,), {"__module__": "__main__"})
    monkeypatch.setattr(sys.modules["__main__"], "Doubler", own, raising=False)
    message = error(run("cpu-load", save(make_pipeline(own(), Ridge())), filename))
    assert "your own Doubler" in message
    assert "Send the source" in message


@pytest.mark.parametrize(
    ("file", "filename", "expected"),
    [
        (b"", "model.pkl", "could not be loaded"),
        (b"no zip", "model.skops", "could not be loaded"),
        (b"cmy_features\nCleaner\n.", "model.pkl", "needs my_features, which is not installed"),
        (pickle.dumps({"model": Ridge()}), "model.pkl", "holds a dict"),
    ],
)
def test_other_files_are_told_what_is_wrong(run, file, filename, expected):
    assert expected in error(run("cpu-load", file, filename))
