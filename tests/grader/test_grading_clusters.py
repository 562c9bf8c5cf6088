import numpy as np
import pytest
from sklearn.metrics import silhouette_score

from grader.rules import Rules
from grader.solution import load_solution
from tests.grader.building import IDS, SHUFFLED, challenge, lines, refusal, scored

GROUPS = [0, 1, 2] * 4
BY_ARI = challenge(GROUPS, "ari", "silhouette", task="clustering")


@pytest.mark.parametrize(
    "names",
    [("5", "-1", "0"), ("1.0", "2.0", "3e0"), ("a", "b", "None"), ("group a", "group b", "c")],
)
@pytest.mark.parametrize(("header", "row"), [("id,cluster", "{0},{1}"), (None, "{1}")])
def test_clusters_may_be_called_anything(names, header, row):
    outcome = scored(BY_ARI, lines(header, row, IDS, names * 4))
    assert outcome.public["ari"] == outcome.private["ari"] == 1


@pytest.mark.parametrize(
    ("raw", "part"),
    [
        (lines("id,target", "{},0.37", IDS), "no clusters"),
        (lines("id,target", "{},{}", IDS, ["a", ""] * 6), "6 values are empty"),
        (lines("id,target", "{},{}", IDS, ["1", "NA"] * 6), "6 values are empty"),
        (lines("id,target", "{},[1]", IDS), "Flatten"),
        (lines("cluster", "{}", GROUPS[1:]), "11 rows"),
        (lines(None, "{},{}", IDS, GROUPS).replace(b"\n4,1", b"\n4"), "1 value"),
    ],
)
def test_refusals(raw, part):
    assert part in refusal(BY_ARI, raw)


def test_a_cluster_of_one_row_cannot_win_the_silhouette():
    raw = lines("id,target", "{},{}", IDS, [0] * 11 + [1])
    assert "id: 11" in refusal(challenge(GROUPS, "silhouette", task="clustering"), raw)
    assert scored(BY_ARI, raw).public["silhouette"] is None


def test_the_silhouette_uses_the_test_tables_numbers_and_needs_no_groups():
    features = np.random.default_rng(0).normal(size=(12, 2))
    test = lines("id,x,name,y", "{},{},text,{}", SHUFFLED, *features.T)
    rules = Rules("clustering", ("silhouette",))
    solution = load_solution(lines("id,target", "{},", IDS), rules, test=test)
    outcome = scored(solution, lines("id,target", "{},{}", SHUFFLED, GROUPS))
    assert outcome.public["silhouette"] == pytest.approx(silhouette_score(features, GROUPS))
