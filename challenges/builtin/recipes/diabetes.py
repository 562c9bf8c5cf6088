"""Real survey data with gaps and a rare class, where accuracy misleads."""

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from challenges.builtin.recipe import Predictor, Recipe, Rung, fitting, shipped_table
from grader import splits
from grader.rules import Rules

TARGET = "diabetes"


def draw_files(rng: np.random.Generator) -> splits.Files:
    table = shipped_table("diabetes.csv")
    split = splits.stratified(table[TARGET], splits.Shares(public=0.25, private=0.25), rng)
    return splits.write_files(table, TARGET, split, rng)


def logistic_regression(class_weight: dict[int, float] | None = None) -> Predictor:
    classifier = LogisticRegression(class_weight=class_weight)
    return fitting(make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), classifier))


STARTER = """\
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def build_model():
    fill = SimpleImputer(strategy="median")
    # This misses most patients. Could each of them count for more?
    classifier = LogisticRegression()
    return make_pipeline(fill, StandardScaler(), classifier)
"""

RECIPE = Recipe(
    title="Who has diabetes?",
    summary="Tell from a routine check-up which adults have been diagnosed with diabetes.",
    target=TARGET,
    rules=Rules("classification", ("f1_macro", "accuracy", "precision_macro", "recall_macro")),
    draw_files=draw_files,
    starter=STARTER,
    rungs=(
        Rung(
            "Majority class",
            fitting(DummyClassifier()),
            "Always saying “no” finds nobody. Fill the gaps with `SimpleImputer`, scale the "
            "columns and fit a `LogisticRegression`.",
        ),
        Rung(
            "Logistic regression",
            logistic_regression(),
            "This model misses most people with diabetes, because they are rare. Make each of "
            "them count for more: try `class_weight={0: 1, 1: 3}`, and other weights near it.",
        ),
        Rung(
            "Weighted classes",
            logistic_regression(class_weight={0: 1, 1: 2.5}),
            "Instead of weights, move the threshold: say 1 where `predict_proba` is above about "
            "0.3, not 0.5 (in a pipeline, with `FixedThresholdClassifier`). That draws level, and "
            "letting the risk curve with `SplineTransformer` usually gains a little more.",
        ),
    ),
)
