"""Clustering has no right answers to check against, so we judge the clusters by their shape.

**K-means** splits points into `k` clusters. Each cluster has a **centre**, the mean of its points,
and each point belongs to the nearest centre.

The **silhouette** says how well the clusters stand apart. For one point, let `a` be its mean
distance to the other points of its own cluster, and `b` its mean distance to the points of the
next nearest cluster. The point's silhouette is `(b - a) / max(a, b)`, and the clustering's is
the mean over all points. Near 1, the clusters are tight and far apart. Near 0, they overlap. A
point that is alone in its cluster has a silhouette of 0.

## Your task

`points` is a NumPy array with a row for each point. The points lie in a few round blobs. Always
cluster them as they are, without scaling, with `KMeans(n_clusters=k, n_init=10, random_state=0)`.
You may use `sklearn.metrics.silhouette_score`. Do not round anything.

1. `find_centres(points, k)` returns the `k` centres, as an array with a row for each. Their order
   does not matter.
2. `clustering_silhouette(points, k)` returns the silhouette of the `k` clusters.
3. `choose_k(points, candidates)` tries each `k` in the list `candidates`, and returns the one with
   the highest silhouette.

Why not choose the `k` that puts points closest to their centres? Try it: `inertia_` measures that,
and it keeps falling as `k` grows.
"""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score


def find_centres(points, k):
    """The centres that K-means finds, as an array of k rows in any order."""
    return fitted(points, k).cluster_centers_


def clustering_silhouette(points, k):
    """The mean silhouette of the k clusters that K-means finds."""
    return silhouette_score(points, fitted(points, k).labels_)


def choose_k(points, candidates):
    """The number of clusters, out of candidates, that gives the highest silhouette."""
    return max(candidates, key=lambda k: clustering_silhouette(points, k))


def fitted(points, k):
    return KMeans(n_clusters=k, n_init=10, random_state=0).fit(points)


def cases_of(name, points, k, candidates, weight):
    for function, last in ((find_centres, k), (clustering_silhouette, k), (choose_k, candidates)):
        yield {
            "name": f"{function.__name__}: {name}",
            "function": function,
            "args": (points, last),
            "points": weight,
            "any_order": function is find_centres,
        }


def visible_cases():
    points = np.array([[0.0, 0.0], [0.0, 2.0], [9.0, 0.0], [9.0, 2.0], [4.0, 9.0], [6.0, 9.0]])
    yield from cases_of("three pairs of points", points, 3, [2, 3, 4], weight=1)


def hidden_cases(rng):
    for number, k in enumerate(rng.permutation([4, 5, 6]).tolist(), 1):
        candidates = rng.permutation([k - 2, k - 1, k, k + 1]).tolist()
        yield from cases_of(f"blobs, draw {number}", blobs(k, rng), k, candidates, weight=2)


def blobs(k, rng):
    """On a ring and far apart, so that K-means finds the same clusters wherever it starts."""
    angles = 2 * np.pi * (np.arange(k) / k + rng.random())
    centres = rng.uniform(-20, 20, 2) + 10 * np.column_stack([np.cos(angles), np.sin(angles)])
    return rng.normal(centres[rng.permutation(20 * k) % k], rng.uniform(0.5, 0.8))
