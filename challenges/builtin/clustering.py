"""Generated, stretched blobs, on which the silhouette prefers the wrong answer."""

from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, clone
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from challenges.builtin.recipe import Recipe, Rung
from grader import splits
from grader.rules import Rules

TARGET = "group"
ROWS = 3_600
GUESSED_GROUPS = 8


def draw_files(rng: np.random.Generator) -> splits.Files:
    count = rng.integers(4, 7)
    group = np.arange(ROWS) % count
    across = rng.normal(4.5 * group, 1)
    along = rng.normal(rng.normal(0, 2, count)[group], 4)
    table = pd.DataFrame(
        {
            "weight_mg": (3000 + 50 * (along + across)).round(),
            "length_cm": (6 + 0.1 * (along - across)).round(2),
            TARGET: group,
        }
    )
    split = splits.stratified(table[TARGET], splits.Shares(1 / 3, 1 / 3), rng)
    return splits.write_files(table, TARGET, split, rng, train_on_target=False)


def cluster(model: BaseEstimator, train: pd.DataFrame, test: pd.DataFrame) -> ArrayLike:
    return np.asarray(clone(model).fit(train).predict(test))


_K_MEANS = KMeans(GUESSED_GROUPS, random_state=0)
_MIXTURE = GaussianMixture(GUESSED_GROUPS, random_state=0)

RECIPE = Recipe(
    title="A sack of mixed beans",
    summary="Sort beans into their varieties, with no labels and no word of how many there are.",
    target=TARGET,
    rules=Rules("clustering", ("ari", "silhouette")),
    draw_files=draw_files,
    rungs=(
        Rung("K-means", partial(cluster, _K_MEANS), "Scale."),
        Rung("Scaled K-means", partial(cluster, make_pipeline(StandardScaler(), _K_MEANS)), "Mix."),
        Rung(
            "Gaussian mixture", partial(cluster, make_pipeline(StandardScaler(), _MIXTURE)), "BIC."
        ),
    ),
)
