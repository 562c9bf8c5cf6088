"""A small real table with text labels and gaps, for a first model."""

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from challenges.builtin.recipe import Recipe, Rung, fitting, shipped_table
from grader import splits
from grader.rules import Rules

TARGET = "species"
CLASSIFIER = make_pipeline(SimpleImputer(), StandardScaler(), LogisticRegression())


def draw_files(rng: np.random.Generator) -> splits.Files:
    table = shipped_table("penguins.csv")
    split = splits.stratified(table[TARGET], splits.Shares(public=0.25, private=0.25), rng)
    return splits.write_files(table, TARGET, split, rng)


STARTER = """\
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def build_model():
    # The model sees only these columns. Add another measurement.
    columns = ["flipper_length_mm"]
    fill = make_column_transformer((SimpleImputer(), columns))
    return make_pipeline(fill, StandardScaler(), LogisticRegression())
"""

RECIPE = Recipe(
    title="Name that penguin",
    summary="Tell three species of penguin apart by their measurements. A good first challenge.",
    target=TARGET,
    rules=Rules("classification", ("accuracy", "f1_macro")),
    draw_files=draw_files,
    starter=STARTER,
    # A board has only 86 birds, so each rung tells a whole further species apart.
    rungs=(
        Rung(
            "Commonest species",
            fitting(DummyClassifier()),
            "Gentoos have the longest flippers. Fill the gaps in `flipper_length_mm` with "
            "`SimpleImputer`, scale it and fit a `LogisticRegression`.",
        ),
        Rung(
            "Flippers",
            fitting(CLASSIFIER, "flipper_length_mm"),
            "Adelies and Chinstraps have much the same flippers, but not the same bills. Add "
            "`bill_length_mm`.",
        ),
        Rung(
            "Flippers and bills",
            fitting(CLASSIFIER, "flipper_length_mm", "bill_length_mm"),
            "Use every column. `island` and `sex` are text, so let a `ColumnTransformer` send "
            "them through `OneHotEncoder`. That often gets every bird right.",
        ),
    ),
)
