"""Every metric against scikit-learn, and what must hold for all of them."""

from copy import deepcopy
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as sk

from grader.metrics import METRICS
from grader.metrics.metric import Kind, Need, Truth, evaluate

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning:sklearn")

every_metric = pytest.mark.parametrize("metric", METRICS.values(), ids=list(METRICS))
seeded = partial(settings, derandomize=True, deadline=None)


def draw_classes(rng, rows, classes):
    """From a random subset, so that the truth and the predictions each lack some."""
    return rng.choice(rng.choice(classes, rng.integers(1, 2 * classes + 2)), rows)


def draw_labels(rng, rows, classes):
    values = draw_classes(rng, rows, classes)
    guesses = np.where(rng.random(rows) < rng.random(), values, draw_classes(rng, rows, classes))
    return Truth(values, classes, positive=int(rng.integers(2))), guesses


def draw_probabilities(rng, rows, classes):
    truth, _ = draw_labels(rng, rows, classes)
    # Few votes make ties, and probabilities of exactly 0 and 1.
    votes = rng.choice([1, 4, 10_000])
    shares = rng.multinomial(votes, rng.dirichlet(np.ones(classes), rows)) / votes
    return truth, shares[:, truth.positive] if classes == 2 else shares


def draw_numbers(rng, rows, classes):
    scale = rng.choice([1e-3, 1, 1e9])
    values = rng.uniform(0, scale, rows) + rng.choice([0, 1_000]) * scale
    guesses = np.abs(rng.normal(values, scale * rng.random()))
    return Truth(values, naive_error=scale * rng.uniform(0.1, 2)), guesses


def draw_clusters(rng, rows, classes):
    groups, clusters = (
        np.unique(codes, return_inverse=True)[1]
        for codes in (draw_classes(rng, rows, classes), draw_classes(rng, rows, classes))
    )
    features = rng.normal(100 * groups[:, None], 1, (rows, 2))
    return Truth(groups, features=features), clusters


DRAW = {
    Kind.LABEL: draw_labels,
    Kind.PROBABILITY: draw_probabilities,
    Kind.NUMBER: draw_numbers,
    Kind.CLUSTER: draw_clusters,
}


def cases(metric):
    return st.builds(
        DRAW[metric.takes],
        st.integers(0, 2**32).map(np.random.default_rng),
        st.sampled_from([150, 40, 7, 2, 1]),
        st.sampled_from([2] if Need.POSITIVE_CLASS in metric.needs else [2, 3, 100]),
    )


def plain(function, **options):
    return lambda truth, predictions: function(truth.values, predictions, **options)


def macro(function):
    return plain(function, average="macro", zero_division=0)


def of_positive(function):
    def oracle(truth, labels):
        if truth.positive not in truth.values:
            return None
        return function(truth.values, labels, pos_label=truth.positive, zero_division=0)

    return oracle


def roc_auc(truth, scores):
    present = np.unique(truth.values)
    if len(present) == 1:
        return None
    if scores.ndim == 1:
        return sk.roc_auc_score(truth.values == truth.positive, scores)
    if len(present) == truth.class_count:
        return sk.roc_auc_score(truth.values, scores, multi_class="ovr")
    return sk.roc_auc_score(truth.values[:, None] == present, scores[:, present])


def log_loss(truth, probabilities):
    if probabilities.ndim == 1:
        return sk.log_loss(truth.values == truth.positive, probabilities, labels=[False, True])
    return sk.log_loss(truth.values, probabilities, labels=range(truth.class_count))


def r2(truth, numbers):
    return sk.r2_score(truth.values, numbers) if np.ptp(truth.values) else None


def mase(truth, numbers):
    return np.mean(np.abs(truth.values - numbers) / truth.naive_error)


def silhouette(truth, clusters):
    if len(set(clusters)) in (1, len(clusters)):
        return None
    return sk.silhouette_score(truth.features, clusters)


ORACLES = {
    "accuracy": plain(sk.accuracy_score),
    "balanced_accuracy": plain(sk.balanced_accuracy_score),
    "precision": of_positive(sk.precision_score),
    "recall": of_positive(sk.recall_score),
    "f1": of_positive(sk.f1_score),
    "precision_macro": macro(sk.precision_score),
    "recall_macro": macro(sk.recall_score),
    "f1_macro": macro(sk.f1_score),
    "roc_auc": roc_auc,
    "log_loss": log_loss,
    "mse": plain(sk.mean_squared_error),
    "rmse": plain(sk.root_mean_squared_error),
    "mae": plain(sk.mean_absolute_error),
    "r2": r2,
    "rmsle": plain(sk.root_mean_squared_log_error),
    "mase": mase,
    "silhouette": silhouette,
    "ari": plain(sk.adjusted_rand_score),
}


def score(metric, truth, predictions):
    return evaluate([metric], truth, predictions)[metric.name]


def close_to(value):
    return None if value is None else pytest.approx(value, rel=1e-9, abs=1e-14)


def perfect(metric, truth):
    if metric.takes is not Kind.PROBABILITY:
        return truth.values.copy()
    certain = np.eye(truth.class_count)[truth.values]
    return certain[:, truth.positive] if truth.class_count == 2 else certain


def test_every_metric_has_an_oracle():
    assert ORACLES.keys() == METRICS.keys()


@every_metric
@seeded(max_examples=50)
@given(data=st.data())
def test_agrees_with_its_oracle(metric, data):
    case = data.draw(cases(metric))
    assert score(metric, *case) == close_to(ORACLES[metric.name](*case))


@every_metric
@seeded(max_examples=15)
@given(data=st.data())
def test_row_order_does_not_matter(metric, data):
    truth, predictions = data.draw(cases(metric))
    order = np.random.default_rng(0).permutation(len(predictions))
    features = None if truth.features is None else truth.features[order]
    shuffled = replace(truth, values=truth.values[order], features=features)
    expected = score(metric, truth, predictions)
    assert score(metric, shuffled, predictions[order]) == close_to(expected)


@every_metric
@pytest.mark.parametrize("seed", range(3))
def test_perfect_predictions_are_best_in_the_stated_direction(metric, seed):
    rng = np.random.default_rng(seed)
    truth, _ = DRAW[metric.takes](rng, 200, 2)
    while len(np.unique(truth.values)) < 2:
        truth, _ = DRAW[metric.takes](rng, 200, 2)
    flawless = perfect(metric, truth)
    flawed = np.concatenate([rng.permutation(flawless[:100]), flawless[100:]])
    best, other = score(metric, truth, flawless), score(metric, truth, flawed)
    assert best > other if metric.higher_is_better else best < other


@every_metric
@seeded(max_examples=15)
@given(data=st.data())
def test_gives_a_finite_float_or_none_and_leaves_its_inputs_alone(metric, data):
    truth, predictions = data.draw(cases(metric))
    before = deepcopy((vars(truth), predictions))
    value = score(metric, truth, predictions)
    assert value is None or (type(value) is float and np.isfinite(value))
    np.testing.assert_equal((vars(truth), predictions), before)


@pytest.mark.parametrize("kind", Kind)
def test_sharing_a_tally_changes_no_value(kind):
    metrics = [metric for metric in METRICS.values() if metric.takes is kind]
    case = DRAW[kind](np.random.default_rng(1), 100, 2)
    assert evaluate(metrics, *case) == {metric.name: score(metric, *case) for metric in metrics}


@pytest.mark.parametrize("name", ["precision_macro", "recall_macro", "f1_macro"])
def test_macro_averages_over_100_classes_with_some_absent_on_each_side(name):
    rng = np.random.default_rng(0)
    truth = Truth(rng.integers(0, 70, 2_000), class_count=100)
    labels = np.where(truth.values >= 40, truth.values, rng.integers(20, 90, 2_000))
    assert score(METRICS[name], truth, labels) == close_to(ORACLES[name](truth, labels))
