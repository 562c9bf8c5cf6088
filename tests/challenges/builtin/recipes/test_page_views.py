from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import root_mean_squared_error

from challenges.builtin.recipes.page_views import RECIPE, WEEK

REAL_TRAFFIC = Path(__file__).parents[5] / "shared/data/trial/wikipedia_page_views.csv"


def trend_and_weekly_medians(views, hours_ahead):
    hours = np.arange(len(views) + hours_ahead)
    logs, past = np.log(views.to_numpy()), hours[: len(views)]
    trend = np.polyval(np.polyfit(past, logs, 1), hours)
    week = np.median((logs - trend[past]).reshape(-1, WEEK), axis=0)
    return np.exp(trend + week[hours % WEEK])[len(views) :]


def test_training_then_a_public_week_then_a_private_one(installs):
    install = installs("page-views")[0]
    times = pd.to_datetime(pd.concat([install.train, install.test])["timestamp"])
    assert set(times.diff().dropna()) == {pd.Timedelta(hours=1)}
    assert list(install.solution["Usage"]) == ["Public"] * WEEK + ["Private"] * WEEK
    assert times.iloc[len(install.train) - 1].day_name() == "Sunday"


def test_only_the_training_weeks_have_spikes(installs):
    for install in installs("page-views"):
        views = pd.concat([install.train, install.solution])["page_views"].to_numpy()
        weeks = views.reshape(-1, WEEK)
        weeks = weeks / np.median(weeks, axis=1, keepdims=True)
        highest = (weeks / np.median(weeks, axis=0)).max(axis=1)
        assert highest[-2:].max() < 1.3 < 1.5 < highest[:-2].max()


def test_the_hinted_model_clearly_beats_the_weekly_baseline(installs):
    for install in installs("page-views"):
        forecast = trend_and_weekly_medians(install.train["page_views"], len(install.test))
        ratios = install.scores(install.upload(forecast)) / install.scores(install.rungs[-1])
        assert ratios.max() < 0.9


@pytest.mark.skipif(not REAL_TRAFFIC.exists(), reason="the table of real traffic is not here")
def test_the_baselines_order_the_same_on_real_traffic():
    traffic = pd.read_csv(REAL_TRAFFIC)
    train, test = traffic[:-WEEK], traffic[-WEEK:]
    last_value, last_day, last_week = (
        root_mean_squared_error(test["page_views"], rung.predict(train, test[["timestamp"]]))
        for rung in RECIPE.rungs
    )
    assert last_value > last_day > last_week
