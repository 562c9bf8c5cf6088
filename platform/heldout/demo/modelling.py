"""The models that a simulated team tries. It has the published files and nothing else."""

from random import Random

import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer, StandardScaler
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

OVERFITS = 0.2
# Each level of skill has its models, and the last also moves the threshold.
BEGINNER, PRACTISED = 0.3, 0.65


def predict(train: pd.DataFrame, test: pd.DataFrame, skill: float, luck: Random) -> pd.DataFrame:
    """For a target of 0 and 1. `skill` runs from 0 to 1."""
    (target,) = train.columns.difference(test.columns)
    # Everybody keeps other rows back to validate on, so equal models still differ.
    rows = train.sample(frac=luck.uniform(0.6, 0.95), random_state=luck.getrandbits(32))
    model = make_pipeline(SimpleImputer(), StandardScaler(), _choose(skill, luck))
    with threadpool_limits(1):  # the site shares this machine
        chances = model.fit(rows[test.columns], rows[target]).predict_proba(test)[:, 1]
    threshold = 0.5
    if skill > PRACTISED:
        threshold -= luck.uniform(0.4, 0.8) * (0.5 - rows[target].mean())
    return pd.DataFrame({target: (chances > threshold).astype(int)}, index=test.index)


def _choose(skill: float, luck: Random) -> BaseEstimator:
    if luck.random() < OVERFITS:
        models = [DecisionTreeClassifier(), KNeighborsClassifier(1)]
    elif skill < BEGINNER:
        models = [LogisticRegression(), DecisionTreeClassifier(max_depth=luck.randint(1, 4))]
    elif skill <= PRACTISED:
        models = [
            GaussianNB(),
            DecisionTreeClassifier(max_depth=luck.randint(5, 12)),
            KNeighborsClassifier(luck.choice([3, 5, 7])),
            RandomForestClassifier(15),
        ]
    else:
        models = [
            KNeighborsClassifier(luck.randint(15, 60)),
            RandomForestClassifier(40, min_samples_leaf=luck.randint(3, 15)),
            ExtraTreesClassifier(40, min_samples_leaf=luck.randint(2, 6)),
            make_pipeline(SplineTransformer(), LogisticRegression(max_iter=500)),
        ]
    return luck.choice(models)
