"""Real daily temperatures, where a well-made feature is worth more than a bigger model."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.linear_model import LinearRegression

from challenges.builtin.recipe import Recipe, Rung, shipped_table
from grader import splits
from grader.rules import Rules

TARGET = "max_temp"
DAYS_IN_YEAR = 365.25


def draw_files(rng: np.random.Generator) -> splits.Files:
    table = shipped_table("weather.csv")
    split = splits.by_group(table["year"], splits.Shares(public=0.15, private=0.15), rng)
    return splits.write_files(table, TARGET, split, rng)


def mean(train: pd.DataFrame, test: pd.DataFrame) -> ArrayLike:
    return np.full(len(test), train[TARGET].mean())


def line(train: pd.DataFrame, test: pd.DataFrame, *more_columns: str) -> ArrayLike:
    columns = ["min_temp", *more_columns]
    return np.asarray(LinearRegression().fit(train[columns], train[TARGET]).predict(test[columns]))


def line_with_seasons(train: pd.DataFrame, test: pd.DataFrame) -> ArrayLike:
    return line(_with_seasons(train), _with_seasons(test), "sine", "cosine")


def _with_seasons(days: pd.DataFrame) -> pd.DataFrame:
    angle = 2 * np.pi * days["day_of_year"] / DAYS_IN_YEAR
    return days.assign(sine=np.sin(angle), cosine=np.cos(angle))


RECIPE = Recipe(
    title="How warm will it get?",
    summary="Predict a day's highest temperature from its lowest one and the date.",
    target=TARGET,
    rules=Rules("regression", ("rmse", "mae", "r2")),
    draw_files=draw_files,
    rungs=(
        Rung(
            "The mean",
            mean,
            "Warm nights go with warm days. Fit a `LinearRegression` on `min_temp`.",
        ),
        Rung(
            "Straight line",
            line,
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
