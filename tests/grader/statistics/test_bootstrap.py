import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from grader.metrics import METRICS
from grader.metrics.metric import Kind, Truth, evaluate
from grader.solution import Part
from grader.statistics.bootstrap import draw

ROWS = 120
OF_SUMS = {name: m for name, m in METRICS.items() if m.adds_up and name != "roc_auc"}


def case(metric, rng, classes=3):
    if metric.takes is Kind.NUMBER:
        return Truth(rng.uniform(1, 9, ROWS), naive_error=2), rng.uniform(1, 9, ROWS)
    truth = Truth(rng.integers(classes, size=ROWS), classes)
    if metric.takes is Kind.LABEL:
        return truth, rng.integers(classes, size=ROWS)
    chances = rng.dirichlet(np.ones(classes), ROWS) + np.eye(classes)[truth.values] / 4
    return truth, (chances[:, 1] if classes == 2 else chances).round(1) + 0.01


def bootstrap_of(metric, truth, groups=None, in_time_order=False, seed=0):
    return draw(metric, Part(np.arange(len(truth.values)), truth, groups), in_time_order, seed)


def on_the_drawn_rows(bootstrap, predictions, draws):
    truth, metric = bootstrap.part.truth, bootstrap.metric
    for weights in bootstrap.weights[:draws].astype(int):
        rows = np.repeat(np.arange(ROWS), weights[bootstrap.bins.of_rows])
        drawn = replace(truth, values=truth.values[rows])
        yield evaluate([metric], drawn, predictions[rows])[metric.name]


@pytest.mark.parametrize("metric", OF_SUMS.values(), ids=OF_SUMS)
@pytest.mark.parametrize("layout", [{}, {"groups": np.arange(ROWS) % 17}, {"in_time_order": True}])
def test_a_draw_is_the_score_of_the_rows_that_it_takes(metric, layout):
    truth, predictions = case(metric, np.random.default_rng(0))
    bootstrap = bootstrap_of(metric, truth, **layout)
    expected = list(on_the_drawn_rows(bootstrap, predictions, 5))
    assert bootstrap.scores(predictions)[:5] == pytest.approx(expected)


@pytest.mark.parametrize("classes", [2, 3])
def test_the_draws_of_auc_follow_its_exact_ones_closely(classes):
    truth, predictions = case(METRICS["roc_auc"], np.random.default_rng(0), classes)
    bootstrap = bootstrap_of(METRICS["roc_auc"], truth)
    exact = np.array(list(on_the_drawn_rows(bootstrap, predictions, 200)))
    assert (bootstrap.scores(predictions)[:200] - exact).std() < exact.std() / 4


def test_many_submissions_at_once_get_the_draws_of_each_alone():
    rng, metric = np.random.default_rng(0), METRICS["f1_macro"]
    bootstrap = bootstrap_of(metric, case(metric, rng)[0])
    teams = [rng.integers(3 + team % 2, size=ROWS) for team in range(60)]
    together = list(bootstrap.scores_of_each(teams))
    np.testing.assert_allclose(together, list(map(bootstrap.scores, teams)))


def test_a_seed_keeps_its_draws_since_stored_ones_are_paired_with_new_ones():
    truth = Truth(np.zeros(8))
    one, other = (bootstrap_of(METRICS["mae"], truth, seed=2**50 + n) for n in range(2))
    assert one.scores(2.0 ** np.arange(8))[:3].tolist() == [44.625, 56.75, 48.375]
    assert (one.weights != other.weights).any()


@pytest.mark.parametrize(("rows", "classes"), [(1_000_000, 100), (100_000, 10_000)])
def test_memory_stays_bounded(rows, classes):
    values = np.arange(rows) % classes
    tracemalloc.start()
    scores = bootstrap_of(METRICS["f1_macro"], Truth(values, classes)).scores(values)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (scores == 1).all()
    assert peak < 150e6
