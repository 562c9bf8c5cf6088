"""Generated round blobs that lie far apart, so that the silhouette finds their number."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.cluster import KMeans
from sklearn.metrics import euclidean_distances

from challenges.builtin.recipe import Recipe, Rung, fitting
from grader import splits
from grader.rules import Rules

TARGET = "taste"
GENRES = ("rock", "pop", "jazz", "folk", "classical", "techno")
ROWS = 1_800
FEWEST_BLOBS, MOST_BLOBS = 5, 8
# Centres keep clear of 0 and 100, the ends of the scale.
CENTRES = (20, 80)
SPREAD = 4
CANDIDATES = 200


def draw_files(rng: np.random.Generator) -> splits.Files:
    centres = _far_apart(int(rng.integers(FEWEST_BLOBS, MOST_BLOBS, endpoint=True)), rng)
    blob = np.arange(ROWS) % len(centres)
    table = pd.DataFrame(rng.normal(centres[blob], SPREAD).clip(0, 100).round(1), columns=GENRES)
    table[TARGET] = blob
    split = splits.stratified(table[TARGET], splits.Shares(public=1 / 3, private=1 / 3), rng)
    return splits.write_files(table, TARGET, split, rng, train_on_target=False)


def _far_apart(count: int, rng: np.random.Generator) -> NDArray[np.float64]:
    """Two blobs that lay close together would score better as one cluster."""
    candidates = rng.uniform(*CENTRES, (CANDIDATES, len(GENRES)))
    distances = euclidean_distances(candidates)
    chosen = [0]
    while len(chosen) < count:
        chosen.append(distances[chosen].min(axis=0).argmax())
    return candidates[chosen]


def in_turn(train: pd.DataFrame, test: pd.DataFrame) -> ArrayLike:
    """As good as random, since the test rows are shuffled."""
    return np.arange(len(test)) % 2


STARTER = """\
from sklearn.cluster import KMeans


def build_model():
    # There are more tastes than this. How many?
    return KMeans(n_clusters=2, n_init=10)
"""

RECIPE = Recipe(
    title="How many playlists?",
    summary="Group listeners by their taste in music, and find out how many groups there are.",
    target=TARGET,
    rules=Rules("clustering", ("silhouette", "ari")),
    draw_files=draw_files,
    starter=STARTER,
    rungs=(
        Rung(
            "Coin toss",
            in_turn,
            "Random groups are no nearer to themselves than to each other. Let `KMeans` find "
            "two clusters.",
        ),
        Rung(
            "Two clusters",
            fitting(KMeans(2, n_init=3, random_state=0)),
            "Each of these clusters lumps several tastes together. Double `n_clusters`.",
        ),
        Rung(
            "Four clusters",
            fitting(KMeans(4, n_init=3, random_state=0)),
            "Stop guessing. Fit `KMeans` with `n_init=10` for each number from 2 to 12, and keep "
            "the one whose `silhouette_score` on the training rows is highest.",
        ),
    ),
)
