import datetime as dt
import math

import numpy as np
import pandas as pd
import pytest

from grader.exercises.exercise import Leeway
from grader.exercises.values.comparing import first_difference
from grader.exercises.values.packing import pack
from grader.exercises.values.unpacking import unpack

FRAME = pd.DataFrame({"size": [10, 20, 30], "error": [0.5, np.nan, 0.1]})
BY_KIND = pd.Series([1.0, 2.0], ["a", "b"])
DAYS = pd.date_range("2030-01-01", periods=2)


def difference(expected, got, **leeway):
    return first_difference(unpack(pack(expected)), unpack(pack(got)), Leeway(**leeway))


@pytest.mark.parametrize(
    ("expected", "got"),
    [
        (0.3, 0.1 + 0.2),
        (0.0, 1e-12),
        (1e12, 1e12 + 1),
        (2, 2.0),
        (0.1, np.float32(0.1)),
        (np.int64(3), np.array(3)),
        (math.nan, np.float64("nan")),
        (math.inf, np.inf),
        (True, np.True_),
        ([1, 2.5], (1, 2.5)),
        (np.array([[1, 2], [3, 4]]), [(1.0, 2.0), np.array([3, 4])]),
        ([1, 2], pd.Series([1, 2], index=[7, 3])),
        (pd.Series([1, 2]), pd.Series([1, 2], index=[7, 3], name="other")),
        (np.array([1, 0]), np.array([True, False])),
        (np.array([True, False]), [1, 0]),
        (np.array([np.nan, 1]), pd.array([None, 1], "Int64")),
        (np.zeros((0, 3)), []),
        (np.array(["a", "b"]), pd.Series(["a", "b"], dtype="category")),
        ((np.ones(2), 0.5), [[1, 1], 0.5]),
        ({"a": 1, "b": 2}, {"b": 2.0, "a": 1}),
        ({"a": 1, "b": 2}, BY_KIND[::-1]),
        (BY_KIND, {"b": 2, "a": 1}),
        (BY_KIND, [1, 2]),
        (BY_KIND, BY_KIND.reset_index(drop=True)),
        ({0.3, 2}, [2, 0.1 + 0.2]),
        (FRAME, FRAME[["error", "size"]].astype(float)),
        (FRAME, FRAME.set_axis([5, 9, 2])),
        (FRAME.to_numpy(), FRAME),
        ([[DAYS[0], 1], [DAYS[1], 2]], pd.DataFrame({"day": DAYS, "views": [1, 2]})),
        (pd.DataFrame({"a": ["x", None]}), pd.DataFrame({"a": ["x", None]}, dtype=object)),
        (DAYS, [dt.date(2030, 1, 1), np.datetime64("2030-01-02")]),
        (DAYS.as_unit("s"), DAYS.as_unit("ns").to_numpy()),
    ],
)
def test_these_are_alike(expected, got):
    assert difference(expected, got) == ""


@pytest.mark.parametrize(
    ("expected", "got", "sentence"),
    [
        (1.0, 1.00001, "The result is 1.00001, but should be 1.0."),
        (10**7, 10**7 + 1, "is 10000001, but should be 10000000"),
        (np.array([10**7]), np.array([10**7 + 1]), "result[0] is 10000001"),
        (0.5, 10**400, "but should be 0.5"),
        (0.5, math.nan, "is np.nan, but should be 0.5"),
        (math.inf, 1e308, "but should be np.inf"),
        (math.inf, -math.inf, "is -np.inf"),
        (0.5, None, "is None, but should be a number, 0.5. Is a return missing?"),
        (math.nan, None, "is None"),
        (None, 0, "is a number, but should be None"),
        (1.0, True, "is True, but should be a number, 1.0"),
        ([1.0, 0.0], [True, False], "result[0] is True"),
        (True, 1, "is a number, but should be True"),
        (0.5, "0.5", "is text, but should be a number"),
        ("under", "Under", "is 'Under', but should be 'under'"),
        (["a", "b"], "ab", "is text, but should be a list"),
        (np.array([1, 2]), np.array(["1", "2"]), "result[0] is text"),
        (0.5, np.array([0.5]), "is an array, but should be a number"),
        (np.ones(3), 1.0, "is a number, but should be an array"),
        (np.ones(3), np.ones((3, 1)), "has the shape (3, 1), but should have (3,)"),
        (np.ones((2, 3)), [[1, 1]] * 3, "has the shape (3, 2), but should have (2, 3)"),
        (np.ones((2, 2)), [[1, 1], [1]], "result[1] has the shape (1,)"),
        (np.ones(3), [], "has 0 items, but should have 3"),
        ([1, 2], [1, 2, 3], "has 3 items, but should have 2"),
        ([1, 2], {1, 2}, "is a set, but should be a list"),
        ([1, 2], {0: 1, 1: 2}, "is a dict, but should be a list"),
        (np.eye(3), np.diag([1, 1, 2]), "result[2][2] is 2, but should be 1.0"),
        ({"a": [1, {"b": 2}]}, {"a": [1, {"b": 3}]}, "result['a'][1]['b'] is 3"),
        ({"f1": 1}, {"F1": 1}, "lacks the key 'f1'"),
        ({"a": 1}, {"a": 1, "{b}": 2}, "has the key '{b}', which it should not have"),
        (FRAME, FRAME[["size"]], "lacks the column 'error'"),
        (FRAME, FRAME.assign(more=1), "has the column 'more'"),
        (FRAME, FRAME[:2], "has 2 rows, but should have 3"),
        (FRAME, FRAME.fillna(0), "result['error'][1] is 0.0, but should be np.nan"),
        (FRAME, FRAME[::-1], "result['size'][0] is 30"),
        (FRAME, FRAME.to_numpy(), "is an array, but should be a DataFrame"),
        (FRAME[["size"]], FRAME[["size", "size"]], "has the column"),
        (BY_KIND, BY_KIND.set_axis(["b", "a"]), "has the label 'b' in row 0, but should have 'a'"),
        (BY_KIND.set_axis(DAYS), BY_KIND.set_axis(DAYS.shift(1)), "has the label pd.Timestamp("),
        (DAYS, DAYS.tz_localize("UTC"), "result[0] is pd.Timestamp('2030-01-01 00:00:00+00:00'"),
    ],
)
def test_these_differ(expected, got, sentence):
    assert sentence in difference(expected, got)


@pytest.mark.parametrize("form", [float, int, lambda x: np.array([x]), lambda x: {"a": [x]}])
def test_a_case_sets_its_own_tolerances(form):
    assert difference(form(100), form(102), rtol=0.03) == ""
    assert difference(form(100), form(102), atol=2) == ""
    assert difference(form(100), form(102), rtol=0.01, atol=0.5)


def test_numbers_are_as_close_as_numpy_finds_them():
    rng = np.random.default_rng(0)
    expected = rng.normal(size=500) * 10.0 ** rng.integers(-12, 12, 500)
    got = expected * (1 + rng.normal(size=500) * 1e-6) + rng.normal(size=500) * 1e-9
    close = np.isclose(got, expected, rtol=1e-6, atol=1e-9)
    assert 100 < close.sum() < 400
    for one, other, alike in zip(expected, got, close, strict=True):
        assert (not difference(one, other)) == alike
        assert (not difference(np.array([one]), np.array([other]))) == alike


@pytest.mark.parametrize(
    ("expected", "got"),
    [
        (["a", None, 1], {1, "a", None}),
        (FRAME, FRAME[::-1]),
        (BY_KIND, BY_KIND[::-1]),
        ({"centres": np.eye(2), "score": 1}, {"centres": np.eye(2)[::-1], "score": 1}),
        # Sorting pairs these wrongly.
        ([[1.00, 5], [1.01, 9]], [[1.02, 5], [0.99, 9]]),
        # The first would do for either, and the second only for one.
        ([[1.00, 1.00], [1.01, 1.08]], [[1.00, 1.04], [1.01, 0.97]]),
    ],
)
def test_rows_may_come_in_any_order_if_the_case_says_so(expected, got):
    assert difference(expected, got, any_order=True, atol=0.05) == ""
    if isinstance(expected, list) and isinstance(got, list):
        assert difference(expected, got[::-1], any_order=True, atol=0.05) == ""
    else:
        assert difference(expected, got, atol=0.05)


@pytest.mark.parametrize(
    ("expected", "got", "lacking"),
    [
        ([1, 1, 2], [1, 2, 2], "1"),
        ([[1, 2], [3, 4]], [[2, 1], [3, 4]], "[1, 2]"),
        (BY_KIND, BY_KIND.set_axis(["b", "a"]), "('a', 1.0)"),
        (FRAME, FRAME.assign(size=[30, 20, 10]), "(10, 0.5)"),
        (np.arange(1000), np.r_[-1, 0:700, 701:1000], "700"),
        (np.arange(1000), np.r_[0:300, 301:1001], "300"),
    ],
)
def test_any_order_still_needs_every_row_whole(expected, got, lacking):
    assert difference(expected, got, any_order=True).endswith(f"has no match for {lacking}.")


def test_many_rows_with_ties_and_noise_are_paired():
    rng = np.random.default_rng(0)
    rows = np.column_stack([rng.integers(5, size=3000) / 10, rng.normal(size=3000)])
    noisy = rng.permutation(rows) * (1 + rng.normal(size=rows.shape) * 1e-9)
    assert difference(rows, noisy, any_order=True) == ""
