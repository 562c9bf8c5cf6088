"""Metrics of clusterings. scikit-learn computes both, imported late since that takes a second."""

import numpy as np

from grader.late_imports import LATE_IMPORT
from grader.metrics.metric import Array, Kind, Metric, Need, Objection, Truth, as_a_whole
from grader.rules import Rules

# The silhouette compares every pair of rows, so a larger split is scored on a sample.
SILHOUETTE_ROWS = 5_000
_DISTANCE_MEGABYTES = 32


def silhouette(truth: Truth, clusters: Array) -> float:
    with LATE_IMPORT:
        from sklearn import config_context
        from sklearn.metrics import silhouette_score

    features = np.asarray(truth.features)
    if len(clusters) > SILHOUETTE_ROWS:
        rng = np.random.default_rng(truth.seed)
        sample = rng.choice(len(clusters), SILHOUETTE_ROWS, replace=False)
        features, clusters = features[sample], clusters[sample]
    if not 1 < len(np.unique(clusters)) < len(clusters):
        return np.nan
    with config_context(working_memory=_DISTANCE_MEGABYTES):
        return float(silhouette_score(features, clusters))


def adjusted_rand_index(truth: Truth, clusters: Array) -> float:
    with LATE_IMPORT:
        from sklearn.metrics import adjusted_rand_score

    return float(adjusted_rand_score(truth.values, clusters))


def _check_bounds(clusters: Array, rules: Rules) -> Objection | None:
    """One far outlier in a cluster of its own would give a silhouette near 1."""
    sizes = np.bincount(clusters)
    if not 2 <= len(sizes) <= rules.max_clusters:
        return Objection(
            f"The silhouette needs from 2 to {rules.max_clusters} clusters, "
            f"and this file has {len(sizes):,}",
            "Choose a number of clusters in that range.",
        )
    smallest = rules.smallest_cluster(len(clusters))
    if sizes.min() < smallest:
        return Objection(
            f"The silhouette needs at least {smallest:,} rows in every cluster, "
            f"and the smallest here has {sizes.min():,}",
            "Use fewer clusters, or give stray rows to their nearest cluster.",
            sizes[clusters] < smallest,
        )
    return None


METRICS = (
    Metric(
        "silhouette",
        "Silhouette",
        "How much closer rows lie to their own cluster than to the next one, from -1 to 1. It "
        "knows nothing of the true groups.",
        Kind.CLUSTER,
        higher_is_better=True,
        tally=as_a_whole(silhouette),
        adds_up=False,
        needs=frozenset({Need.FEATURES}),
        check=_check_bounds,
    ),
    Metric(
        "ari",
        "ARI",
        "How well the clusters agree with the hidden groups, whatever they are called. 1 is "
        "perfect, and a random grouping gives about 0.",
        Kind.CLUSTER,
        higher_is_better=True,
        tally=as_a_whole(adjusted_rand_index),
        adds_up=False,
    ),
)
