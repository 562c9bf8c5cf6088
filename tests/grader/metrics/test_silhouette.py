from dataclasses import replace

import numpy as np
import pytest
import sklearn.metrics

from grader.metrics import METRICS, clusters
from grader.metrics.metric import Truth
from grader.rules import Rules

RULES = Rules("clustering", ("silhouette",))


def objection(sizes, rules=RULES):
    return METRICS["silhouette"].check(np.repeat(np.arange(len(sizes)), sizes), rules)


def blobs(rows):
    groups = np.arange(rows) % 2
    return Truth(groups, features=np.random.default_rng(0).normal(4 * groups[:, None], 1))


def test_an_outlier_in_a_cluster_of_its_own_would_win_and_is_refused():
    truth = blobs(200)
    truth.features[-1] = 100
    outlier_alone = (np.arange(200) == 199).astype(int)
    assert clusters.silhouette(truth, outlier_alone) > clusters.silhouette(truth, truth.values)
    refusal = objection([199, 1])
    assert "at least 4 rows in every cluster" in refusal.problem
    assert list(np.flatnonzero(refusal.rows)) == [199]


@pytest.mark.parametrize(
    ("sizes", "bounds", "allowed"),
    [
        ([100], {}, False),
        ([50] * 20, {}, True),
        ([50] * 21, {}, False),
        ([980, 20], {}, True),
        ([981, 19], {}, False),
        ([9, 1], {}, False),
        ([50] * 4, {"max_clusters": 3}, False),
        ([995, 5], {"min_cluster_size": 5}, True),
        ([996, 4], {"min_cluster_size": 5}, False),
    ],
)
def test_bounds_on_the_number_and_size_of_clusters(sizes, bounds, allowed):
    assert (objection(sizes, replace(RULES, **bounds)) is None) is allowed


@pytest.mark.parametrize("rows", [100, clusters.SILHOUETTE_ROWS + 1, 1_000_000])
def test_distances_are_taken_between_a_bounded_number_of_rows(rows, monkeypatch):
    monkeypatch.setattr(sklearn.metrics, "silhouette_score", lambda features, _: len(features))
    truth = blobs(rows)
    assert clusters.silhouette(truth, truth.values) == min(rows, clusters.SILHOUETTE_ROWS)


def test_the_sample_follows_the_seed_and_comes_near_the_exact_value(monkeypatch):
    truth = blobs(2_000)
    exact = clusters.silhouette(truth, truth.values)
    monkeypatch.setattr(clusters, "SILHOUETTE_ROWS", 500)
    first, again, other = (
        clusters.silhouette(replace(truth, seed=seed), truth.values) for seed in (1, 1, 2)
    )
    assert first == again != other
    assert [first, other] == pytest.approx([exact, exact], abs=0.03)
