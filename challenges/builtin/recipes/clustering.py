"""Generated, stretched blobs, on which the silhouette prefers the wrong answer."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture

from challenges.builtin.recipe import Recipe, Rung
from grader import splits
from grader.metrics.metric import Array
from grader.rules import DEFAULT_MIN_CLUSTER_SHARE, Rules

TARGET = "group"
ROWS = 4_500
FEWEST_GROUPS, MOST_GROUPS = 4, 6
# The baselines are not told the number either. A guess that is too high leaves room above them.
GUESSED_GROUPS = 10
# In units of a blob's width.
SPACING, STAGGER, LENGTH = 4.4, 3.0, 3.5


def draw_files(rng: np.random.Generator) -> splits.Files:
    """Slanted blobs lie side by side in a zigzag, and one column's unit dwarfs the other's."""
    count = rng.integers(FEWEST_GROUPS, MOST_GROUPS, endpoint=True)
    group = np.arange(ROWS) % count
    stagger = rng.choice([-STAGGER, STAGGER]) * (-1) ** np.arange(count)
    along = rng.normal(rng.normal(stagger, 0.3)[group], LENGTH)
    across = rng.normal(SPACING * group, 1)
    table = pd.DataFrame(
        {
            "weight_mg": (rng.uniform(700, 800) + 20 * (along + across)).round(),
            "length_cm": (rng.uniform(2.4, 2.6) + 0.03 * (along - across)).round(3),
            TARGET: group,
        }
    )
    split = splits.stratified(table[TARGET], splits.Shares(public=1 / 3, private=1 / 3), rng)
    return splits.write_files(table, TARGET, split, rng, train_on_target=False)


def k_means(train: pd.DataFrame, test: pd.DataFrame) -> ArrayLike:
    model = KMeans(GUESSED_GROUPS, random_state=0).fit(train)
    return _best_large_cluster(model.labels_, -model.transform(test))


def scaled_k_means(train: pd.DataFrame, test: pd.DataFrame) -> ArrayLike:
    return k_means(*_scale(train, test))


def gaussian_mixture(train: pd.DataFrame, test: pd.DataFrame) -> ArrayLike:
    train, test = _scale(train, test)
    model = GaussianMixture(GUESSED_GROUPS, random_state=0)
    return _best_large_cluster(model.fit_predict(train), model.predict_proba(test))


def _best_large_cluster(training_clusters: Array, fit_by_cluster: Array) -> Array:
    """Passes over clusters that the test rows might leave too small for the silhouette."""
    shares = np.bincount(training_clusters, minlength=GUESSED_GROUPS) / len(training_clusters)
    return np.asarray(fit_by_cluster[:, shares >= 2 * DEFAULT_MIN_CLUSTER_SHARE].argmax(axis=1))


def _scale(train: pd.DataFrame, test: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    return train / train.std(), test / train.std()


STARTER = """\
from sklearn.cluster import KMeans
from sklearn.pipeline import make_pipeline


def build_model():
    # The columns have very different units. What could go first?
    return make_pipeline(KMeans(n_clusters=4, n_init=10))
"""

RECIPE = Recipe(
    title="A sack of mixed beans",
    summary="Sort beans into their varieties, with no labels and no word of how many there are.",
    target=TARGET,
    rules=Rules("clustering", ("ari", "silhouette")),
    draw_files=draw_files,
    starter=STARTER,
    rungs=(
        Rung(
            "K-means",
            k_means,
            "Milligrams make far bigger numbers than centimetres, so K-means sees only the "
            "weight. Put a `StandardScaler` in front of it.",
        ),
        Rung(
            "Scaled K-means",
            scaled_k_means,
            "K-means looks for round clusters, and these are long and slanted. A "
            "`GaussianMixture` on the scaled columns learns each cluster's shape.",
        ),
        Rung(
            "Gaussian mixture",
            gaussian_mixture,
            "The baselines only guess how many varieties there are. Fit a mixture for each "
            "likely number, restarting it a few times with `n_init`, and keep the one whose "
            "`bic` is lowest.",
        ),
    ),
)
