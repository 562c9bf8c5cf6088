"""The simulation of benchmarks/uncertainty.py on fewer runs, and so with room for their luck."""

import numpy as np
import pytest
from scipy.stats import norm, sem

from benchmarks import uncertainty as simulation
from grader.metrics import METRICS, metrics_of
from grader.metrics.metric import Truth, evaluate
from grader.rules import CUSTOM, CustomMetric, Rules
from grader.solution import Part
from grader.statistics.bootstrap import draw
from grader.statistics.intervals import Intervals
from grader.statistics.ties import Drawn, chances_of_luck

GROUPS = simulation.grouped(25)
CASES = {
    "accuracy": simulation.classes("accuracy", 2),
    "macro F1": simulation.classes("f1_macro", 10),
    "RMSE": simulation.normal_errors(),
    "AUC": simulation.ranking(),
    "groups": simulation.accuracies([0.8], GROUPS),
    "forecast": simulation.forecast(500, 0.5),
}


def intervals(metric, values, groups=None, in_time_order=False):
    part = Part(np.arange(len(values)), Truth(values, int(values.max()) + 1), groups)
    return Intervals(draw(METRICS.get(metric, metric), part, in_time_order, 0))


def interval(metric, values, predictions):
    found = intervals(metric, values)
    score = evaluate([METRICS[metric]], found.bootstrap.part.truth, predictions)[metric]
    return score, found.around(score, found.bootstrap.scores(predictions))


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_about_95_in_100_hold_the_truth(case):
    covered, shown = simulation.coverage(case, 400)
    assert (covered, shown) == (pytest.approx(0.95, abs=0.03), 1)


def test_equal_teams_are_tied_and_worse_ones_found_beside_a_wild_one():
    assert simulation.called_worse(simulation.accuracies([0.8] * 50), 100).any(axis=1).mean() < 0.09
    mixed = simulation.accuracies([0.8] * 25 + [0.72] * 25 + [0.2])
    assert simulation.called_worse(mixed, 100)[:, 25:].mean() > 0.9


def test_one_absurd_prediction_is_not_tied_with_the_leader():
    def errors(rng):
        good, absurd = rng.normal(size=(2, 500))
        absurd[0] = 1e90
        return [good, absurd]

    assert simulation.called_worse(simulation.numbers(errors), 1).tolist() == [[False, True]]


def test_a_log_loss_just_behind_that_of_a_half_for_every_row_is_tied():
    """A half costs the same on every row, so its own standard error is 0."""
    values, metric = np.arange(500) % 2, METRICS["log_loss"]
    half, near = np.full(500, 0.5), np.random.default_rng(0).uniform(0.45, 0.55, 500)
    bootstrap = intervals("log_loss", values).bootstrap
    better, worse = (
        Drawn.of(evaluate([metric], bootstrap.part.truth, said)["log_loss"], bootstrap.scores(said))
        for said in (half, near)
    )
    gaps = np.log(0.5 / np.where(values, near, 1 - near))
    assert gaps.mean() == pytest.approx(worse.score - better.score)
    assert gaps.mean() > 0
    [chance] = chances_of_luck(metric, None, better, [worse])
    assert chance == pytest.approx(norm.sf(gaps.mean() / sem(gaps)), abs=0.02)


def test_a_perfect_score_on_few_rows_is_not_sure():
    values = np.arange(30) % 2
    assert interval("accuracy", values, values) == (1, (0.89, 1))
    assert interval("recall", values, values) == (1, (0.8, 1))


@pytest.mark.parametrize("size", [1e-30, 1, 1e7, 1e90])
def test_the_ends_have_two_digits_of_the_width_and_hold_the_score(size):
    errors = size * np.random.default_rng(0).lognormal(size=200)
    score, (low, high) = interval("mse", np.zeros(200), errors)
    steps = np.array([low, high]) / 10 ** (np.floor(np.log10(high - low)) - 1)
    assert low < score < high
    assert steps == pytest.approx(steps.round())


ROWS = np.arange(400)
OWN = metrics_of(Rules("regression", (CUSTOM,), custom=CustomMetric("Own", "", True, "number")))[0]


@pytest.mark.parametrize(
    ("reason", "arguments"),
    [
        ("a class has too few", ("f1_macro", ROWS % 100)),
        ("", ("accuracy", ROWS % 100)),
        ("a class has too few", ("recall", 1 * (ROWS < 9))),
        ("", ("recall", 1 * (ROWS >= 9))),
        ("a class has too few", ("roc_auc", 1 * (ROWS < 40), ROWS // 20)),
        ("too few groups", ("rmse", ROWS, ROWS % 7)),
        ("too few groups", ("rmse", ROWS, np.maximum(ROWS - 300, 0))),
        ("", ("rmse", ROWS, ROWS % 8)),
        ("runs", ("rmse", ROWS[:30], None, True)),
        ("at least 20 rows", ("rmse", ROWS[:19])),
        ("Clusters", ("ari", ROWS % 2)),
        ("metric of its own", (OWN, ROWS)),
    ],
)
def test_it_says_where_there_can_be_none(reason, arguments):
    obstacle = intervals(*arguments).obstacle
    assert reason in obstacle if reason else not obstacle
