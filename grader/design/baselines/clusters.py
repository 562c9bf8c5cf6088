"""Ways to group rows. None is told the hidden groups, or how many there are."""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import calinski_harabasz_score
from sklearn.mixture import GaussianMixture

from grader.design.baselines.rung import Ladder, Lesson, Rung
from grader.metrics.metric import Array

_ROWS = 2_000
_MOST_CLUSTERS = 8
_ROWS_A_CLUSTER = 10


def _rows_and_counts(lesson: Lesson) -> tuple[Array, range]:
    rows = lesson.encoded[0][:_ROWS].astype(float)
    return rows, range(2, max(2, min(_MOST_CLUSTERS, len(rows) // _ROWS_A_CLUSTER)) + 1)


def _two_means(lesson: Lesson) -> Array:
    model = KMeans(2, random_state=0).fit(lesson.encoded[0][:_ROWS])
    return lesson.ask(model.predict)


def _k_means(lesson: Lesson) -> Array:
    rows, counts = _rows_and_counts(lesson)

    def separation(model: KMeans) -> float:
        is_defined = 1 < len(np.unique(model.labels_)) < len(rows)
        return float(calinski_harabasz_score(rows, model.labels_)) if is_defined else 0

    model = max((KMeans(count, random_state=0).fit(rows) for count in counts), key=separation)
    return lesson.ask(lambda test: model.predict(test.astype(float)))


def _mixture(lesson: Lesson) -> Array:
    rows, counts = _rows_and_counts(lesson)
    models = (
        GaussianMixture(count, covariance_type="diag", reg_covar=0.01, random_state=0).fit(rows)
        for count in counts
    )
    return lesson.ask(min(models, key=lambda model: model.bic(rows)).predict)


CLUSTERING = Ladder(
    (
        Rung("Two clusters", _two_means, "Scale the columns, and try `KMeans` with two clusters."),
        Rung(
            "K-means",
            _k_means,
            "Scale the columns, fit `KMeans` for several numbers of clusters, and keep the one "
            "with the highest `calinski_harabasz_score`.",
        ),
        Rung(
            "Gaussian mixture",
            _mixture,
            "Clusters can differ in spread. Fit a `GaussianMixture` for several numbers of them, "
            "and keep the one whose `bic` is lowest.",
        ),
    ),
    "Plot the first two principal components, and leave out the columns that show no groups.",
    goal="Sort the rows of `test.csv` into groups, and write each row's group as {target}.",
)
