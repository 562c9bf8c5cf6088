"""A generated, messy table, where preparing the columns matters more than the model."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from challenges.builtin.recipe import Recipe, Rung, fitting, in_order
from grader import splits
from grader.rules import Rules

TARGET = "salary"
TRAINING_ROWS, BOARD_ROWS = 250, 1_500
ROWS = TRAINING_ROWS + 2 * BOARD_ROWS
BASE_PAY, PAY_PER_YEAR, NOISE = 42_000, 1_000, 2_500
DEPARTMENTS = ("Engineering", "Finance", "Legal", "Marketing", "Sales", "Support")
OFFICES = ("Berlin", "Dublin", "Lisbon", "Madrid", "Warsaw")
DEGREES = ("school", "bachelor", "master", "doctorate")
HAND_TYPED = ("department", "office")
GAP_SHARES = {"years_experience": 0.04, "degree": 0.05, "commute_km": 0.2, "shoe_size": 0.3}


def draw_files(rng: np.random.Generator) -> splits.Files:
    table = _staff(rng)
    table[TARGET] = _pay(table, rng)
    for column in HAND_TYPED:
        table[column] = table[column].groupby(table[column]).transform(_respell, rng)
    for column, share in GAP_SHARES.items():
        table[column] = table[column].mask(rng.random(ROWS) < share)
    return splits.write_files(table, TARGET, in_order(TRAINING_ROWS, BOARD_ROWS), rng)


def _staff(rng: np.random.Generator) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "badge": rng.choice(90_000, ROWS, replace=False) + 10_000,
            "department": rng.choice(DEPARTMENTS, ROWS),
            "office": rng.choice(OFFICES, ROWS),
            "desk": [f"D{number}" for number in rng.integers(1, 100, ROWS)],
            "degree": rng.choice(DEGREES, ROWS, p=[0.2, 0.4, 0.3, 0.1]),
            "years_experience": rng.triangular(0, 5, 35, ROWS).round(),
            "commute_km": rng.gamma(2, 6, ROWS).round(1),
            "shoe_size": rng.integers(36, 47, ROWS),
            "coffees_a_day": rng.poisson(2, ROWS),
        }
    )


def _pay(staff: pd.DataFrame, rng: np.random.Generator) -> pd.Series:
    """Which department and which office pay best is the install's secret."""

    def extra(column: str, ranking: ArrayLike, step: int) -> pd.Series:
        return step * staff[column].map(np.asarray(ranking).tolist().index)

    pay = (
        rng.normal(BASE_PAY, NOISE, ROWS)
        + PAY_PER_YEAR * staff["years_experience"]
        + extra("degree", DEGREES, step=3_000)
        + extra("department", rng.permutation(DEPARTMENTS), step=4_000)
        + extra("office", rng.permutation(OFFICES), step=4_000)
    )
    return pd.Series(pay).round(-2)


def _respell(copies: pd.Series, rng: np.random.Generator) -> ArrayLike:
    name = copies.iloc[0]
    forms = (name, f"{name} ", f"{name[:3]}.")
    spellings = [case(form) for form in forms for case in (str.title, str.lower, str.upper)]
    return rng.choice(spellings, len(copies))


PREPARATION = make_column_transformer(
    (
        make_pipeline(SimpleImputer(), StandardScaler()),
        make_column_selector(dtype_include="number"),
    ),
    remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
)


def tidy(staff: pd.DataFrame) -> pd.DataFrame:
    return staff.assign(**{column: staff[column].str.lower().str[:3] for column in HAND_TYPED})


STARTER = """\
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline


def build_model():
    columns = ColumnTransformer([
        ("numbers", SimpleImputer(), ["years_experience"]),
        # Add a line like that for the text columns.
    ])
    return make_pipeline(columns, Ridge())
"""

RECIPE = Recipe(
    title="The payroll spreadsheet",
    summary="Predict salaries from a table with gaps, useless columns and careless spelling.",
    target=TARGET,
    rules=Rules("regression", ("mae", "rmse", "r2")),
    draw_files=draw_files,
    starter=STARTER,
    rungs=(
        Rung(
            "Experience alone",
            fitting(make_pipeline(SimpleImputer(), Ridge()), "years_experience"),
            "Much of the answer is in the text columns. With a `ColumnTransformer`, fill and "
            'scale the numbers, send the text through `OneHotEncoder(handle_unknown="ignore")`, '
            "and fit a `Ridge`.",
        ),
        Rung(
            "Every column",
            fitting(make_pipeline(PREPARATION, Ridge())),
            "To this model, “Sales”, “SALES” and “sal.” are three departments. Tidy `department` "
            "and `office` with `.str.lower().str[:3]`. In a pipeline, a `FunctionTransformer` "
            "can do that.",
        ),
        Rung(
            "Tidy spellings",
            fitting(make_pipeline(FunctionTransformer(tidy), PREPARATION, Ridge())),
            "Several columns say nothing about pay, and the model learns their accidents. Drop "
            "them yourself, or put `SelectFromModel(LassoCV())` in front of the `Ridge`.",
        ),
    ),
)
