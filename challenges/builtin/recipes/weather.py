"""Real daily temperatures, where a well-made feature is worth more than a bigger model."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression

from challenges.builtin.recipe import Recipe, Rung, fitting, shipped_table
from grader import splits
from grader.rules import Rules
from grader.structure import SplitKind, Structure

TARGET = "max_temp"
DAYS_IN_YEAR = 365.25


def draw_files(rng: np.random.Generator) -> splits.Files:
    table = shipped_table("weather.csv")
    split = splits.by_group(table["year"], splits.Shares(public=0.15, private=0.15), rng)
    return splits.write_files(table, TARGET, split, rng)


def line_with_seasons(train: pd.DataFrame, test: pd.DataFrame) -> ArrayLike:
    line = fitting(LinearRegression(), "min_temp", "sine", "cosine")
    return line(_with_seasons(train), _with_seasons(test))


def _with_seasons(days: pd.DataFrame) -> pd.DataFrame:
    angle = 2 * np.pi * days["day_of_year"] / DAYS_IN_YEAR
    return days.assign(sine=np.sin(angle), cosine=np.cos(angle))


STARTER = """\
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer


def features(days):
    # Add columns here that tell the model the season.
    return days[["min_temp"]]


def build_model():
    prepare = FunctionTransformer(features)
    return make_pipeline(prepare, LinearRegression())
"""

RECIPE = Recipe(
    title="How warm will it get?",
    summary="Predict a day's highest temperature from its lowest one and the date.",
    target=TARGET,
    rules=Rules("regression", ("rmse", "mae", "r2")),
    draw_files=draw_files,
    structure=Structure(SplitKind.GROUP, "year"),
    starter=STARTER,
    rungs=(
        Rung(
            "The mean",
            fitting(DummyRegressor()),
            "Warm nights go with warm days. Fit a `LinearRegression` on `min_temp`.",
        ),
        Rung(
            "Straight line",
            fitting(LinearRegression(), "min_temp"),
            "Add the season. Day 365 lies next to day 1, so give the model the sine and the "
            "cosine of `2 * np.pi * day_of_year / 365.25` instead of the day's number.",
        ),
        Rung(
            "Line with seasons",
            line_with_seasons,
            "A mild night means something else in January than in July, and a line cannot "
            "learn that. Try `HistGradientBoostingRegressor` on `min_temp` and `day_of_year`.",
        ),
    ),
)
