"""Fits on folds in the sandbox, and what is read from them."""

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_validate

from grader.grading import grade
from grader.pipelines.validation.diagnosis import diagnose
from grader.pipelines.validation.fits import SHARES, WHOLE, Fit, Step, seconds_left
from grader.pipelines.validation.fitting import fit_fold
from grader.pipelines.validation.folds import Fold, fold_up
from grader.pipelines.validation.progress import Progress, advance
from grader.pipelines.validation.summary import curve_of, omissions, point_of
from grader.rules import Rules
from grader.sandbox import Limits
from tests.grader.pipelines.building import (
    blueprint_of,
    building,
    builtin,
    dataset_of,
    pipeline_sandbox,
    source,
)


def fit(dataset, code, fold, number=0):
    step = Step(number, WHOLE)
    return fit_fold(pipeline_sandbox(), dataset, fold, step, code.encode(), "m.py", Limits())


def whole_fits(dataset, code):
    return [fit(dataset, code, fold, number) for number, fold in enumerate(fold_up(dataset).folds)]


def validated(dataset, code, seconds=60):
    folding, limits = fold_up(dataset), Limits(seconds=seconds)
    return advance(
        Progress(), pipeline_sandbox(), dataset, folding, code.encode(), "m.py", limits, turn=600
    )


def polynomial(degree):
    return building(f"make_pipeline(PolynomialFeatures({degree}), LinearRegression())")


def on_windows(width, model):
    return source(f"WIDTH = {width}\nmodel = {model}")


@pytest.mark.parametrize(
    ("slug", "code", "expected"),
    [
        ("spiral", building("DecisionTreeClassifier(max_depth=1)"), "underfitting"),
        ("spiral", building("DecisionTreeClassifier()"), "overfitting"),
        ("spiral", building("KNeighborsClassifier(40)"), None),
        ("noisy-sine", polynomial(5), None),
        ("noisy-sine", polynomial(20), "overfitting"),
        ("weather", building("DummyRegressor()"), "underfitting"),
        ("weather", building("DecisionTreeRegressor(max_depth=6)"), None),
        ("weather", building("DecisionTreeRegressor()"), "overfitting"),
        ("page-views", on_windows(24, "Ridge()"), "underfitting"),
        ("page-views", on_windows(168, "Ridge()"), None),
        ("page-views", on_windows(168, "DecisionTreeRegressor()"), "overfitting"),
    ],
    ids=lambda value: value and value.split()[-1],
)
def test_the_classic_cases_are_diagnosed(slug, code, expected):
    dataset = builtin(slug)
    solution, metric = dataset.solution, dataset.solution.metrics[0]
    best = grade(solution, blueprint_of(slug).baselines[-1].predictions).public[metric.name]
    share = solution.public_rows / len(dataset.learner.training.truth)
    assert diagnose(whole_fits(dataset, code), metric, best, share) == expected


def test_noise_alone_is_seldom_diagnosed():
    rng, metric = np.random.default_rng(0), builtin("spiral").solution.metrics[0]

    def by_chance():
        right = rng.binomial(20, 0.8, size=5) / 20
        fits = [
            Fit(
                Step(n, WHOLE),
                80,
                1,
                {"accuracy": np.delete(right, n).mean()},
                {"accuracy": r},
                0.5,
            )
            for n, r in enumerate(right)
        ]
        return diagnose(fits, metric, rng.binomial(50, 0.8) / 50, 0.5)

    assert sum(by_chance() is not None for _ in range(1000)) <= 50


def test_the_scores_are_those_of_scikit_learn_on_the_same_folds():
    dataset = builtin("noisy-sine")
    training, folds = dataset.learner.training, fold_up(dataset).folds
    expected = cross_validate(
        Ridge(),
        training.features,
        training.truth,
        cv=[(fold.fitted, fold.held_out) for fold in folds],
        scoring="neg_root_mean_squared_error",
        return_train_score=True,
    )
    progress = validated(dataset, building("Ridge()"))
    point = point_of(progress.fits, "rmse")
    assert point.training == pytest.approx(-expected["train_score"].mean())
    assert point.validation == pytest.approx(-expected["test_score"].mean())
    assert point.spread == pytest.approx(expected["test_score"].std(ddof=1))
    assert [each.rows for each in curve_of(progress.fits, "rmse")] == [2, 4, 8, 12, 16]


def test_a_forecast_builds_on_its_own_predictions_for_both_scores():
    dataset = builtin("page-views")
    series, fold = dataset.learner.training.truth, fold_up(dataset).folds[0]
    last_value = source("""
        class Last:
            def fit(self, X, y): ...
            def predict(self, X): return X[:, -1]
        WIDTH, model = 3, Last()
    """)
    found, cut = fit(dataset, last_value, fold), len(fold.fitted)
    assert found.validation["mae"] == pytest.approx(abs(series[cut:] - series[cut - 1]).mean())
    seen = series[cut - 168 : cut]
    assert found.training["mae"] == pytest.approx(abs(seen - series[cut - 169]).mean())


def test_each_fit_starts_afresh_and_holds_only_its_own_rows():
    telling = source("""
        import builtins
        from grader.pipelines.job import steps
        builtins.fits = getattr(builtins, "fits", 0) + 1
        held = steps._learner.training
        raise ValueError(f"{builtins.fits} {len(held.truth)} {len(held.features)}")
    """)
    faults = {each.fault for each in whole_fits(builtin("noisy-sine"), telling)}
    assert faults == {"ValueError: 1 16 16"}


def test_sizes_that_the_model_fails_on_are_left_out_and_named():
    progress = validated(builtin("noisy-sine"), building("KNeighborsRegressor(5)"))
    assert [point.rows for point in curve_of(progress.fits, "rmse")] == [8, 12, 16]
    [note] = omissions(progress.fits, "rmse", progress.folds, progress.out_of_time)
    assert "leaves out 2 sizes" in note
    assert "With 4 rows: ValueError" in note


def test_a_slow_model_gets_fewer_folds_and_is_told():
    slow = source("import time\ntime.sleep(1.1)\nmodel = Ridge()")
    progress = validated(builtin("noisy-sine"), slow, seconds=2.5)
    assert progress.is_over
    assert sum(each.seconds for each in progress.fits) <= 5
    assert 2 <= len(progress.fits) <= 4
    assert point_of(progress.fits, "rmse")
    [note] = omissions(progress.fits, "rmse", progress.folds, progress.out_of_time)
    assert (
        f"time for {len(progress.fits)} of the 5 folds and 0 of the curve's {len(SHARES)}" in note
    )


@pytest.mark.parametrize(("spent", "left"), [([], 60), ([35, 35], 50), ([45, 45], 0)])
def test_no_fit_may_take_the_whole_past_twice_the_time_limit(spent, left):
    assert seconds_left([Fit(Step(n, WHOLE), 9, s) for n, s in enumerate(spent)], 60) == left


def test_a_class_that_a_fold_never_saw_gets_no_probability():
    train = {"x": range(12), "y": [*"aaaabbbbcccc"]}
    rules = Rules("classification", ("log_loss",))
    dataset = dataset_of(train, {"x": [20, 21, 22]}, [*"abc"], rules)
    found = fit(dataset, building("DummyClassifier()"), Fold(np.arange(4, 12), np.arange(4)))
    assert found.training["log_loss"] == pytest.approx(np.log(2))
    assert found.validation["log_loss"] > 30
