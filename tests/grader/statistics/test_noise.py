import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from grader.metrics import METRICS
from grader.outcomes import InputError
from grader.rules import CUSTOM, CustomMetric, Rules
from grader.solution import load_solution
from grader.statistics.noise import STANDARD_ERRORS, Allowance, allowance
from tests.grader.building import challenge, files, scored


def halves(rows):
    return {"ids": range(rows), "usage": np.repeat(["Public", "Private"], rows // 2)}


def board(truth, *metrics, **options):
    return challenge(truth.tolist(), *metrics, **halves(len(truth)), **options)


def upload(predictions):
    return pd.Series(predictions, name="target").to_csv(index_label="id").encode()


def with_mistakes(truth, share, rng):
    return truth ^ (rng.random(len(truth)) < share)


@pytest.mark.parametrize("rows", [1_000, 40_000])
def test_it_is_a_multiple_of_the_textbook_standard_error(rows):
    rng = np.random.default_rng(0)
    truth = rng.normal(size=rows)
    errors = rng.normal(size=rows) * np.repeat([1, 5], rows // 2)
    eased = allowance(board(truth, "mae", "r2", task="regression"), upload(truth + errors))
    expected = STANDARD_ERRORS * pd.DataFrame(np.abs(errors).reshape(2, -1)).sem(axis="columns")
    assert [eased.public, eased.private] == pytest.approx(expected.tolist(), rel=0.15)


@pytest.mark.parametrize(("rows", "mistakes"), [(1_000, 0.2), (80, 0.03)])
def test_an_equal_model_passes_and_a_clearly_worse_one_does_not(rows, mistakes):
    rng = np.random.default_rng(0)
    truth = np.arange(2 * rows) % 2
    solution = board(truth, "accuracy", classes=[0, 1])
    equal, worse = [], []
    for _ in range(100):
        # Models of one task mostly fail on the same hard rows.
        hard = rng.random(len(truth)) < 2 * mistakes
        baseline, twin = (with_mistakes(truth, hard / 2, rng) for _ in range(2))
        threshold = np.mean((baseline == truth)[rows:])
        threshold -= allowance(solution, upload(baseline)).private
        equal.append(np.mean((twin == truth)[rows:]) >= threshold)
        poor = with_mistakes(truth, mistakes + 3 / np.sqrt(rows), rng)
        worse.append(np.mean((poor == truth)[rows:]) >= threshold)
    assert sum(equal) >= 99
    assert sum(worse) <= 1


def test_a_baseline_that_gets_every_label_right_is_still_eased():
    truth = np.arange(200) % 2
    eased = allowance(board(truth, "accuracy"), upload(truth))
    assert eased.private == pytest.approx(6 / 100)


def test_a_forecasts_runs_of_errors_count_as_more_noise():
    rng = np.random.default_rng(0)
    truth = rng.normal(size=800)
    forecast = upload(truth + np.repeat(rng.normal(size=40), 20))
    in_runs, one_by_one = (
        allowance(board(truth, "rmse", task=task), forecast).private
        for task in ("forecasting", "regression")
    )
    assert in_runs > 2.5 * one_by_one


def test_rows_of_one_group_count_as_more_noise_and_never_as_less():
    rng = np.random.default_rng(0)
    truth = rng.normal(size=800)
    solution = board(truth, "rmse", task="regression")
    baseline = upload(truth + np.repeat(rng.normal(size=40), 20))

    def eased(groups):
        return allowance(
            replace(solution, public=replace(solution.public, groups=groups)), baseline
        )

    assert eased(np.arange(400) // 20).public > 2.5 * eased(None).public
    assert eased(np.zeros(400, dtype=int)) == eased(None)


CASES = {
    "LABEL": ("classification", lambda rng: rng.integers(2, size=200)),
    "PROBABILITY": ("classification", lambda rng: rng.uniform(0.1, 0.9, 200)),
    "NUMBER": ("regression", lambda rng: rng.uniform(1, 9, 200)),
    "CLUSTER": ("clustering", lambda rng: rng.integers(2, size=200)),
}


@pytest.mark.parametrize("metric", METRICS.values(), ids=METRICS)
def test_every_metric_is_eased_repeatably_and_in_public_without_private_labels(metric):
    rng = np.random.default_rng(0)
    task, draw = CASES[metric.takes.name]
    truth, other = (
        draw(rng) if task == "regression" else rng.integers(2, size=200) for _ in range(2)
    )
    changed = np.concatenate([truth[:100], other[100:]])
    baseline = upload(draw(rng))
    task = "forecasting" if metric.name == "mase" else task
    first, again, second = (
        allowance(board(labels, metric.name, task=task), baseline)
        for labels in (truth, truth, changed)
    )
    assert first == again
    assert first.public == second.public > 0
    assert first.private > 0
    assert (first.private != second.private) == (metric.name != "silhouette")


def test_it_is_zero_on_a_board_where_the_metric_is_undefined():
    truth = np.concatenate([np.arange(50.0), np.full(50, 7.0)])
    solution, baseline = board(truth, "r2", task="regression"), upload(truth + 1)
    assert scored(solution, baseline).private["r2"] is None
    eased = allowance(solution, baseline)
    assert eased.public > 0
    assert eased.private == 0


def test_it_is_zero_for_a_custom_metric():
    truth = np.arange(100) % 2
    train, test, solution = files(truth.tolist(), **halves(100))
    custom = CustomMetric(
        "def score(solution, submission, row_id_column_name): ...", "Mine", True, "label"
    )
    loaded = load_solution(solution, Rules("classification", (CUSTOM,), custom=custom), train, test)
    assert allowance(loaded, upload(truth)) == Allowance(0, 0)


def test_without_private_rows_there_is_no_private_allowance():
    truth = np.arange(100) % 2
    solution = challenge(truth.tolist(), "accuracy", ids=range(100), usage=["Public"] * 100)
    assert allowance(solution, upload(truth)).private is None


def test_a_file_that_cannot_be_read_is_refused():
    truth = np.arange(100) % 2
    with pytest.raises(InputError, match="missing"):
        allowance(board(truth, "accuracy"), upload(truth[:60]))


def test_it_does_not_wait_for_scikit_learn():
    script = """
import sys
from grader.rules import Rules
from grader.solution import load_solution
from grader.statistics.noise import allowance

rows = b"id,target\\n0,1\\n1,0\\n2,1\\n"
assert allowance(load_solution(rows, Rules("classification", ("accuracy",))), rows).public
assert "sklearn" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)
