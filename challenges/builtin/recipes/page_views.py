"""Generated hourly traffic, where the rhythm of the week is most of the forecast."""

from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from challenges.builtin.recipe import Recipe, Rung
from grader import splits
from grader.rules import Rules
from grader.structure import SplitKind, Structure

TARGET = "page_views"
DAY = 24
WEEK = 7 * DAY
TRAINING_WEEKS = 8
WEEKS = TRAINING_WEEKS + 2
FIRST_MONDAY = "2025-01-06"
SPIKES = 4

Floats = NDArray[np.float64]


def draw_files(rng: np.random.Generator) -> splits.Files:
    times = pd.date_range(FIRST_MONDAY, periods=WEEKS * WEEK, freq="h")
    growth = rng.uniform(1.015, 1.03) ** (np.arange(len(times)) / WEEK)
    usual = rng.uniform(4_000, 8_000) * np.tile(_week(rng), WEEKS) * growth
    views = usual * _noise(len(times), rng) + usual.mean() * _spikes(len(times), rng)
    table = pd.DataFrame({"timestamp": times, TARGET: views.round()})
    split = splits.by_time(table["timestamp"], splits.Shares(1 / WEEKS, 1 / WEEKS), rng)
    return splits.write_files(table, TARGET, split, rng, keep_order=True)


def _week(rng: np.random.Generator) -> Floats:
    """From Monday on: quiet nights, busy afternoons with a dip in them, and a calmer weekend."""
    angle = 2 * np.pi * (np.arange(DAY) - rng.uniform(13.5, 15)) / DAY
    daytime = 1 + np.cos(angle) - rng.uniform(0.15, 0.3) * np.cos(2 * angle)
    heights = np.concatenate([rng.uniform(0.9, 1.05, 5), rng.uniform(0.52, 0.6, 2)])
    return np.asarray(0.4 + 0.6 * np.outer(heights, daytime).ravel())


def _noise(hours: int, rng: np.random.Generator) -> Floats:
    """A factor near 1. An hour that is busier than usual tends to be followed by another."""
    return np.exp(_fade(rng.normal(0, 0.04, hours), kept=0.5))


def _spikes(hours: int, rng: np.random.Generator) -> Floats:
    """None comes near the last training week, which the baselines repeat."""
    bursts = np.zeros(hours)
    days = rng.choice((TRAINING_WEEKS - 1) * 7 - 1, SPIKES, replace=False)
    bursts[days * DAY + rng.integers(9, 20, SPIKES)] = rng.uniform(1, 1.8, SPIKES)
    return _fade(bursts, kept=0.65)


def _fade(shocks: Floats, kept: float) -> Floats:
    """Lets each shock linger for up to a day, keeping a share of itself every hour."""
    return np.asarray(np.convolve(shocks, kept ** np.arange(DAY))[: len(shocks)])


def repeat_last(train: pd.DataFrame, test: pd.DataFrame, hours: int) -> ArrayLike:
    return np.resize(train[TARGET].tail(hours), len(test))


STARTER = """\
from sklearn.linear_model import LinearRegression

# Each hour is predicted from this many before it. Is a day enough?
WIDTH = 24


def build_model():
    return LinearRegression()
"""

RECIPE = Recipe(
    title="Next fortnight's traffic",
    summary="Forecast a website's page views, hour by hour, for the next two weeks.",
    target=TARGET,
    rules=Rules("forecasting", ("rmse", "mae", "mase"), season=WEEK),
    draw_files=draw_files,
    structure=Structure(SplitKind.TIME, "timestamp"),
    starter=STARTER,
    rungs=(
        Rung(
            "Last value",
            partial(repeat_last, hours=1),
            "Traffic rises and falls with the clock. Repeat the last 24 hours instead.",
        ),
        Rung(
            "Last day repeated",
            partial(repeat_last, hours=DAY),
            "The last day was a Sunday, and Mondays are busier. Repeat the last 168 hours.",
        ),
        Rung(
            "Last week repeated",
            partial(repeat_last, hours=WEEK),
            "Copying one week copies its noise and misses the growth. Fit a line to the "
            "logarithm of the views, then add the median of what it leaves over for each hour "
            "of the week: a median ignores the spikes.",
        ),
    ),
)
