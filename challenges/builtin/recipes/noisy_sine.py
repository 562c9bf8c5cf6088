"""A generated wave with so few training points that a polynomial can learn their noise."""

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from challenges.builtin.recipe import Predictor, Recipe, Rung, fitting, in_order
from grader import splits
from grader.rules import Rules

TARGET = "y"
TRAINING_ROWS, BOARD_ROWS = 20, 1_000
PERIODS = (1.2, 1.4)
NOISE = 0.25
HIGH_DEGREE = 20


def draw_files(rng: np.random.Generator) -> splits.Files:
    # One training point to each stretch of x, so that no install is left with a blind spot.
    edges = np.linspace(-1, 1, TRAINING_ROWS + 1)
    x = np.concatenate([rng.uniform(edges[:-1], edges[1:]), rng.uniform(-1, 1, 2 * BOARD_ROWS)])
    wave = np.sin(np.pi * rng.uniform(*PERIODS) * x + rng.uniform(0, 2 * np.pi))
    table = pd.DataFrame({"x": x, TARGET: rng.normal(wave, NOISE)}).round(4)
    return splits.write_files(table, TARGET, in_order(TRAINING_ROWS, BOARD_ROWS), rng)


def polynomial(regressor: BaseEstimator) -> Predictor:
    return fitting(make_pipeline(PolynomialFeatures(HIGH_DEGREE), regressor))


STARTER = """\
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures


def build_model():
    # Raise the degree, and compare the training score with the board's.
    powers = PolynomialFeatures(degree=1)
    return make_pipeline(powers, LinearRegression())
"""

RECIPE = Recipe(
    title="A wave in the noise",
    summary="Recover a smooth curve from 20 noisy points, without learning the noise.",
    target=TARGET,
    rules=Rules("regression", ("rmse", "mae", "r2")),
    draw_files=draw_files,
    starter=STARTER,
    rungs=(
        Rung(
            f"Degree {HIGH_DEGREE}",
            polynomial(LinearRegression()),
            "This polynomial passes close to every training point, and swings wildly between "
            "them. Even a plain `LinearRegression` on `x` does better.",
        ),
        Rung(
            "Straight line",
            fitting(LinearRegression()),
            f"A line is too stiff. Go back to `PolynomialFeatures({HIGH_DEGREE})`, and follow it "
            "with `Ridge(alpha=0.5)`, which makes the model pay for large coefficients.",
        ),
        Rung(
            f"Degree {HIGH_DEGREE}, ridge",
            polynomial(Ridge(alpha=0.5)),
            "That penalty is a guess, and it flattens the wave. Lower the degree to about 7, and "
            "let `RidgeCV` choose among `alphas` from 0.01 to 1.",
        ),
    ),
)
