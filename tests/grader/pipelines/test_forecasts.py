import numpy as np
import pandas as pd
import pytest

from grader.rules import Rules
from tests.grader.pipelines.building import building, dataset_of, error, score, source

DAYS = pd.date_range("2024-01-01", periods=40).strftime("%Y-%m-%d")
LINE = 5.0 + 2 * np.arange(40)


def line_keyed_by(name, keys):
    rules = Rules("forecasting", ("rmse",))
    return dataset_of({name: keys[:30], "y": LINE[:30]}, {name: keys[30:]}, LINE[30:], rules, name)


def test_a_weeks_window_beats_a_short_one(run):
    week, hours = (run("page-views", source(f"WIDTH = {w}\nmodel = Ridge()")) for w in (168, 3))
    assert score(week) < 0.6 * score(hours)
    assert week.training["rmse"] < hours.training["rmse"]


def test_the_forecast_runs_on_its_own_predictions(run):
    stepping = source("""
        class Step:
            def fit(self, X, y):
                print(X[0], y[0], X[-1], y[-1])

            def predict(self, X):
                return 2 * X[:, 1] - X[:, 0]

        WIDTH = np.int64(2)
        model = Step()
    """)
    result = run(line_keyed_by("day", DAYS), stepping)
    assert score(result) == result.training["rmse"] == 0
    assert result.output == "[5. 7.] 9.0 [59. 61.] 63.0\n"


@pytest.mark.parametrize("width", ["0", "-3", "2.5", "'7'", "True", "30"])
def test_a_bad_width_is_told_its_range(run, width):
    result = run(line_keyed_by("day", DAYS), source(f"WIDTH = {width}\nmodel = Ridge()"))
    assert f"WIDTH is {width}. Set it to a whole number from 1 to 29" in error(result)


def test_without_a_width_the_model_gets_the_timestamps_as_they_are_read(run):
    calendar = source("""
        def hour_of_week(X):
            assert X["timestamp"].str.startswith("2025").all()
            times = pd.to_datetime(X["timestamp"])
            return (times.dt.dayofweek * 24 + times.dt.hour).to_frame()

        model = make_pipeline(FunctionTransformer(hour_of_week), DecisionTreeRegressor())
    """)
    plain = run("page-views", building("LinearRegression()"))
    assert score(run("page-views", calendar)) < 0.6 * score(plain)
    assert '"timestamp" as days since' in plain.notes[0]


@pytest.mark.parametrize(("name", "keys"), [("day", DAYS), ("year", range(1980, 2020))])
def test_a_plain_line_is_fitted_on_ids_that_are_the_time(run, name, keys):
    assert score(run(line_keyed_by(name, keys), building("LinearRegression()"))) < 1e-6
