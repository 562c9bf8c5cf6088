"""Folds of the training rows."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.pipelines.validation.folds import Scheme, dealt, fold_up, in_time
from grader.rules import Rules
from tests.grader.pipelines.building import builtin, dataset_of

seeded = settings(derandomize=True, deadline=None, max_examples=100)


@seeded
@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 3)), min_size=1), st.booleans())
def test_a_group_is_held_out_whole_and_once(rows, has_classes):
    groups, classes = np.array(rows).T
    folds = dealt(groups, classes if has_classes else None, by_group=True)
    assert bool(folds) == (len(set(groups)) > 1 and len(rows) > 3)
    for fold in folds:
        assert not set(groups[fold.fitted]) & set(groups[fold.held_out])
        assert sorted([*fold.fitted, *fold.held_out]) == list(range(len(rows)))
    if folds:
        assert sorted(np.concatenate([f.held_out for f in folds])) == list(range(len(rows)))


@seeded
@given(st.lists(st.integers(0, 5), min_size=1))
def test_each_class_is_spread_evenly_and_always_learnt_first(classes):
    classes = np.array(classes)
    folds = dealt(np.arange(len(classes)), classes, by_group=False)
    for fold in folds:
        assert set(classes[fold.fitted[: len(set(classes))]]) == set(classes)
    for label in set(classes) if folds else ():
        assert np.ptp([np.sum(classes[fold.held_out] == label) for fold in folds]) <= 1


@seeded
@given(st.lists(st.integers(0, 30), min_size=1), st.integers(1, 20))
def test_held_out_times_come_after_all_fitted_ones(times, horizon):
    times = np.array(times)
    for fold in in_time(times, horizon):
        assert times[fold.fitted].max() < times[fold.held_out].min()
        assert times[fold.share(0.1)].max() == times[fold.fitted].max()


def test_a_forecast_is_validated_as_far_ahead_as_its_public_rows():
    folding = fold_up(builtin("page-views"))
    assert folding.scheme is Scheme.FORECAST
    assert [(len(f.fitted), len(f.held_out)) for f in folding.folds] == [
        (weeks * 168, 168) for weeks in (7, 6, 5, 4)
    ]


def test_weather_is_folded_by_year():
    dataset = builtin("weather")
    years, folding = dataset.learner.training.features["year"], fold_up(dataset)
    assert (folding.scheme, len(folding.folds)) == (Scheme.GROUP, 5)
    assert all(set(years[f.fitted]).isdisjoint(years[f.held_out]) for f in folding.folds)


@pytest.mark.parametrize(("rare", "folds"), [(1, 2), (3, 3), (30, 5)])
def test_there_are_no_more_folds_than_a_rare_class_can_fill(rare, folds):
    assert len(dealt(np.arange(100), (np.arange(100) < rare) * 1, by_group=False)) == folds


def test_copies_of_a_row_stay_in_one_fold():
    rows = np.random.default_rng(0).normal(size=(60, 3)).repeat(2, axis=0)
    train = dict(zip("aby", rows.T, strict=True))
    dataset = dataset_of(train, {"a": [7, 8], "b": [9, 10]}, [1, 2], Rules("regression", ("mae",)))
    for fold in fold_up(dataset).folds:
        assert set(fold.fitted // 2).isdisjoint(fold.held_out // 2)
