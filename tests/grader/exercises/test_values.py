"""Values on their way into a job, out of it, and onto a page."""

import datetime as dt
import time
from collections import Counter, namedtuple
from fractions import Fraction
from random import Random

import numpy as np
import pandas as pd
import pytest

from grader.exercises.exercise import Leeway
from grader.exercises.values.comparing import first_difference
from grader.exercises.values.packing import pack
from grader.exercises.values.showing import LONGEST, as_source, shown
from grader.exercises.values.unpacking import BadValue, unpack
from grader.sandbox import replies

HOURS = pd.date_range("2030-03-30", periods=3, freq="12h", tz="Europe/Oslo", name="hour")
FRAME = pd.DataFrame(
    {
        "number": np.array([1.5, np.nan, -np.inf], "float32"),
        "text": ["a", None, "ü"],
        "mixed": pd.Series([1, "b", None], dtype=object),
        "objects": pd.Series(["a", "b", "c"], dtype=object),
        "whole": pd.array([1, None, 3], "Int64"),
        "kind": pd.Categorical(["low", "high", None], ["low", "high"], ordered=True),
        "day": pd.to_datetime(["2030-01-01", None, "2030-01-03"]),
        "zoned": HOURS,
        "span": pd.to_timedelta([1, 2, 3], "h"),
        7: [True, False, True],
    }
)
VALUES = [
    None,
    [True, 2**80, -0.5, np.inf, "text", (), (1,), {1, 2}, set(), {"a": {(1, 2): [None]}}],
    ["list", "dict"],
    [dt.date(2030, 1, 2), pd.Timedelta("90min"), pd.Timestamp("2030-01-02 03:04"), HOURS[1]],
    pd.Timestamp("2030-01-02 03:04+05:30"),
    np.arange(6, dtype="uint8").reshape(2, 3).T,
    np.array(2.5),
    np.zeros((0, 3)),
    np.array(["a", "bc"]),
    np.array([[1, "a"], [None, 2.5]], object),
    np.array(["2030-01-01", "NaT"], "datetime64[D]"),
    np.array([90, "NaT"], "timedelta64[m]"),
    FRAME,
    FRAME.iloc[:0],
    FRAME.iloc[[2, 0]],
    FRAME.set_index(["objects", 7]),
    FRAME.groupby("kind").agg({"number": ["min", "max"]}),
    pd.DataFrame([[1, 2]], columns=["same", "same"]),
    pd.DataFrame(),
    pd.Series([1.0, 2.0, 3.0], HOURS, name="views"),
    pd.Series([[1], [2, 3]]),
    FRAME["kind"],
    FRAME["mixed"],
    HOURS,
]


def assert_same(one, other):
    assert type(one) is type(other)
    if isinstance(one, pd.DataFrame):
        pd.testing.assert_frame_equal(one, other, check_index_type=True)
    elif isinstance(one, pd.Series):
        pd.testing.assert_series_equal(one, other, check_index_type=True)
    elif isinstance(one, pd.Index):
        pd.testing.assert_index_equal(one, other, exact=True)
    elif isinstance(one, np.ndarray):
        np.testing.assert_array_equal(one, other, strict=True)
    else:
        assert repr(one) == repr(other)


@pytest.mark.parametrize("value", VALUES)
def test_a_value_arrives_as_it_was(value):
    assert_same(unpack(pack(value)), value)


@pytest.mark.parametrize("value", VALUES)
@pytest.mark.parametrize("any_order", [False, True])
def test_a_value_is_like_itself(value, any_order):
    assert first_difference(value, unpack(pack(value)), Leeway(any_order=any_order)) == ""


@pytest.mark.parametrize("value", VALUES)
def test_a_small_value_is_written_as_source_that_gives_it(value):
    if isinstance(value, pd.DataFrame) and not value.columns.is_unique:
        assert as_source(value) is None
    else:
        again = eval(as_source(value), {"np": np, "pd": pd})
        assert type(again) is type(value)
        assert first_difference(value, again, Leeway()) == ""


def test_arguments_can_be_changed_in_place():
    array, frame = unpack(pack([np.zeros(2), pd.DataFrame({"a": [1.0]})]))
    array += 1
    frame.loc[0, "a"] = 2
    assert (array.tolist(), frame["a"].tolist()) == ([1, 1], [2])


@pytest.mark.parametrize(
    ("value", "plain"),
    [
        ([np.float32(0.5), np.int8(3), np.True_, np.str_("a")], [0.5, 3, True, "a"]),
        (Counter("aab"), {"a": 2, "b": 1}),
        (namedtuple("Pair", "a b")(1, 2), (1, 2)),
        ([range(2), {"a": 1}.keys(), Fraction(1, 4)], [[0, 1], ["a"], 0.25]),
        (np.ones(2, ">f8"), np.ones(2)),
        (np.ma.masked_equal([1, 2], 2), np.array([1, np.nan])),
    ],
)
def test_a_kindred_type_becomes_the_plain_one(value, plain):
    assert_same(unpack(pack(value)), plain)


def test_a_list_that_holds_itself_is_refused():
    endless = []
    endless.append(endless)
    with pytest.raises(BadValue, match="nested"):
        pack(endless)


@pytest.mark.parametrize(
    "value", [len, [(x for x in "a")], np.ones(1, complex), 10**5000], ids=type
)
def test_other_values_are_refused(value):
    with pytest.raises(BadValue):
        pack(value)


@pytest.mark.parametrize(
    ("value", "start"),
    [
        (np.zeros((1000, 500)), "<array of shape (1000, 500): [[0.0, 0.0, "),
        (list(range(1000)), "[0, 1, 2, 3, 4, 5, …] (1,000 items)"),
        (pd.concat([FRAME] * 100), "<DataFrame of 300 rows and 10 columns: {'number': [1.5, "),
        (pd.Series(range(900)), "<Series of 900 rows: [0, 1, "),
        (["long" * 10_000] * 100, "['longlong"),
    ],
)
def test_a_large_value_is_summarised(value, start):
    assert as_source(value) is None
    assert shown(value).startswith(start)
    assert len(shown(value)) <= LONGEST


EMPTY_INDEX = ["range", None, 0, 0, 1]
FORGED = {
    "equal hashes": ["set", *range(0, 100_000 * (2**61 - 1), 2**61 - 1)],
    "endless rows": ["frame", ["range", None, 0, 10**15, 1], EMPTY_INDEX],
    "many frames": ["list", *[["frame", EMPTY_INDEX, EMPTY_INDEX]] * 40_000],
    "many items": ["list", *[0] * 1_000_000],
    "a large array": np.zeros(1_100_000),
    "a file as a zone": ["moment", "<M8[s]", 0, "dateutil//dev/zero"],
    "a far date": ["moment", "<M8[s]", 2**60, None],
    "a wrong shape": ["objects", [10**9], 1],
    "a list as a label": ["index", None, ["objects", [1], ["list"]], False],
    "many labels to hash": ["levels", ["index", None, np.arange(500_000) << 32, False]],
    "many steps to hash": ["index", None, ["times", "<M8[ns]", np.arange(500_000) ** 2], True],
    "no kind": [],
}


@pytest.mark.parametrize("name", FORGED)
def test_a_forged_value_is_refused_quickly(name):
    packed = replies.encode({"value": FORGED[name]})
    started = time.process_time()
    with pytest.raises(BadValue):
        unpack(packed)
    assert time.process_time() - started < 3


def test_any_result_is_compared_with_any_and_shown_without_an_error():
    for expected in VALUES:
        for got in VALUES:
            for any_order in (False, True):
                assert len(first_difference(expected, got, Leeway(any_order=any_order))) < 500
    assert all(map(shown, VALUES))


def test_a_damaged_value_is_refused_or_compared():
    random = Random(0)
    trees = [replies.decode(bytearray(pack(value))) for value in VALUES]
    parts = [*(part for tree in trees for _, _, part in places(tree)), -1, 2**62, np.nan]
    outcomes = Counter()
    for _ in range(800):
        value = random.choice(VALUES)
        tree = replies.decode(bytearray(pack(value)))
        owner, key, _ = random.choice(list(places(tree)))
        owner[key] = random.choice(parts)
        try:
            got = unpack(replies.encode(tree))
        except BadValue:
            outcomes["refused"] += 1
            continue
        outcomes[bool(first_difference(value, got, Leeway(any_order=random.random() < 0.5)))] += 1
        assert len(shown(got)) <= LONGEST
    assert min(outcomes["refused"], outcomes[True]) > 100


def places(owner):
    for key, part in owner.items() if isinstance(owner, dict) else enumerate(owner):
        yield owner, key, part
        if isinstance(part, list):
            yield from places(part)
