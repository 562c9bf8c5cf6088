"""A generated straight line, with outliers in the training rows that bend a plain fit."""

import numpy as np
import pandas as pd
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import HuberRegressor, LinearRegression

from challenges.builtin.recipe import Recipe, Rung, fitting, in_order
from grader import splits
from grader.rules import Rules

TARGET = "cpu_percent"
TOTAL = "total_views"
PER_VIEW, IDLE, NOISE = 0.11, 0.72, 1.0
USUAL_VIEWS = {"home": 100, "search": 65, "product": 80, "basket": 25, "checkout": 10}
READINGS_AN_HOUR = 12
WEEK = 7 * 24 * READINGS_AN_HOUR
ROWS = 3 * WEEK
BACKUP_HOURS = (2, 3)
BACKUP_LOAD = (30, 55)


def draw_files(rng: np.random.Generator) -> splits.Files:
    table, split = _traffic(rng), in_order(training_rows=WEEK, board_rows=WEEK)
    is_backup = table["hour"].isin(BACKUP_HOURS) & table.index.isin(split.train)
    load = rng.normal(PER_VIEW * table[TOTAL] + IDLE, NOISE)
    table[TARGET] = (load + is_backup * rng.uniform(*BACKUP_LOAD, ROWS)).round(2)
    return splits.write_files(table, TARGET, split, rng)


def _traffic(rng: np.random.Generator) -> pd.DataFrame:
    """All pages are busiest in the afternoon, and each has its own ups and downs."""
    hours = np.arange(ROWS) / READINGS_AN_HOUR
    rhythm = 1 + 0.75 * np.cos(2 * np.pi * (hours - rng.uniform(14, 16)) / 24)
    views = {
        page: rng.poisson(usual * rhythm * rng.lognormal(0, 0.2, ROWS))
        for page, usual in USUAL_VIEWS.items()
    }
    return pd.DataFrame({"hour": hours.astype(int) % 24, **views, TOTAL: sum(views.values())})


STARTER = """\
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline


def build_model():
    views = make_column_transformer(("passthrough", ["total_views"]))
    # The backups pull this line upwards. Try one that resists them.
    return make_pipeline(views, LinearRegression())
"""

RECIPE = Recipe(
    title="How busy is the server?",
    summary="Predict a server's load from its page views, without being fooled by outliers.",
    target=TARGET,
    rules=Rules("regression", ("rmse", "mae", "r2")),
    draw_files=draw_files,
    starter=STARTER,
    rungs=(
        Rung(
            "The mean",
            fitting(DummyRegressor()),
            "Every page view makes work. Fit a `LinearRegression` on `total_views`.",
        ),
        Rung(
            "Straight line",
            fitting(LinearRegression(), TOTAL),
            "Draw this line over the training rows: the backups have lifted its left end, "
            "because it squares their errors. `HuberRegressor` gives far-off rows less say.",
        ),
        Rung(
            "Robust line",
            fitting(HuberRegressor(), TOTAL),
            "The backups still tug a little. Leave them out altogether: drop their hours, or "
            "let `RANSACRegressor(residual_threshold=10)` find them. What remains is noise, and "
            "your line's slope is the cost of one page view.",
        ),
    ),
)
