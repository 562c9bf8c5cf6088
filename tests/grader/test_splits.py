from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.outcomes import InputError
from grader.splits import Shares, by_group, by_time, stratified, write_files

SHARES = Shares(public=0.2, private=0.3)
SPLITTERS = (stratified, by_group, by_time)

seeded = settings(derandomize=True, deadline=None, max_examples=60)
any_shares = st.builds(Shares, st.floats(0.01, 0.49), st.floats(0.01, 0.49))
any_sizes = st.lists(st.sampled_from([1, 2, 3, 4, 7, 50, 400]), min_size=3, max_size=12)


def rng(seed=0):
    return np.random.default_rng(seed)


def column(sizes):
    return pd.Series(rng().permutation(np.repeat(np.arange(len(sizes)), sizes)), name="key")


def parts(split):
    return split.train, split.public, split.private


def assert_partition(split, rows):
    assert all(len(part) for part in parts(split))
    assert sorted(np.concatenate(parts(split))) == list(range(rows))


@seeded
@given(any_sizes.filter(lambda sizes: max(sizes) >= 3), any_shares)
def test_a_class_goes_to_training_then_private_then_public(sizes, shares):
    classes = column(sizes)
    split = stratified(classes, shares, rng())
    assert_partition(split, len(classes))
    for part, fewest in ((split.train, 1), (split.private, 2), (split.public, 3)):
        assert set(classes[part]) == set(np.flatnonzero(np.array(sizes) >= fewest))


def test_each_part_gets_its_share_of_each_class():
    classes = column([900, 90, 10])
    counts = [
        list(np.bincount(classes[part])) for part in parts(stratified(classes, SHARES, rng()))
    ]
    assert counts == [[450, 45, 5], [180, 18, 2], [270, 27, 3]]


def test_many_small_classes_do_not_round_the_shares_away():
    split = stratified(column([7] * 100), SHARES, rng())
    assert [len(part) for part in parts(split)] == [350, 140, 210]


@seeded
@given(any_sizes, any_shares)
def test_no_group_is_divided(sizes, shares):
    groups = column(sizes)
    split = by_group(groups, shares, rng())
    assert_partition(split, len(groups))
    assert sum(groups[part].nunique() for part in parts(split)) == len(sizes)


@pytest.mark.parametrize("seed", range(5))
def test_shares_count_rows_when_groups_are_unequal(seed):
    groups = column([4_000, 1_000, 1_000, *[100] * 30, *[5] * 200])
    split = by_group(groups, SHARES, rng(seed))
    assert [len(part) for part in parts(split)] == pytest.approx([5_000, 2_000, 3_000], abs=100)


@seeded
@given(any_sizes, any_shares)
def test_tied_and_unsorted_times_are_cut_between_times(sizes, shares):
    times = pd.to_datetime(column(sizes), unit="D")
    split = by_time(times, shares, rng())
    assert_partition(split, len(times))
    assert times[np.concatenate(parts(split))].is_monotonic_increasing
    assert times[split.train].max() < times[split.public].min()
    assert times[split.public].max() < times[split.private].min()


def test_distinct_times_get_their_exact_shares():
    split = by_time(column([1] * 100), SHARES, rng())
    assert [len(part) for part in parts(split)] == [50, 20, 30]


@pytest.mark.parametrize("splitter", SPLITTERS)
def test_the_generator_alone_decides(splitter):
    keys = column([10] * 40)
    relabelled = keys.set_axis(keys.index[::-1])
    first = splitter(keys, SHARES, rng(1)).public
    assert np.array_equal(first, splitter(relabelled, SHARES, rng(1)).public)
    assert not np.array_equal(first, splitter(keys, SHARES, rng(2)).public)


@pytest.mark.parametrize(
    ("splitter", "values", "cause"),
    [
        (stratified, ["a", "a", "b", "c"], "No class in “key” has the three rows"),
        (stratified, [], "No class in “key”"),
        (by_group, ["a", "a", "b", "b"], "three different groups, and “key” has 2"),
        (by_time, [5, 5, 5, 6], "three different times, and “key” has 2"),
        (by_time, ["1/10/2020", "2/1/2020", "3/1/2020"], "dates or numbers"),
        *[(splitter, [1, 2, None, 3], "empty in 1 of 4 rows") for splitter in SPLITTERS],
    ],
)
def test_an_impossible_split_names_its_cause(splitter, values, cause):
    with pytest.raises(InputError, match=cause):
        splitter(pd.Series(values, name="key"), SHARES, rng())


@pytest.mark.parametrize("shares", [(0, 0.2), (0.2, -0.1), (0.5, 0.5), (np.nan, 0.1)])
def test_shares_must_leave_rows_for_each_part(shares):
    with pytest.raises(InputError, match="above 0 and together below 1"):
        Shares(*shares)


def published(table, splitter=by_time, **options):
    """The three files, read back as text. The table's first column decides the split."""
    split = splitter(table.iloc[:, 0], SHARES, rng())
    files = write_files(table, "y", split, rng(), **options)
    return [
        pd.read_csv(BytesIO(file), dtype=str, na_filter=False)
        for file in (files.train, files.test, files.solution)
    ]


@pytest.fixture
def table():
    return pd.DataFrame({"row": range(2_000), "y": range(0, -2_000, -1)}, index=[7] * 2_000)


def test_ids_count_through_the_test_rows_and_then_the_training_rows(table):
    train, test, solution = published(table)
    assert [list(file) for file in (train, test, solution)] == [
        ["id", "row", "y"],
        ["id", "row"],
        ["id", "y", "Usage"],
    ]
    assert [*test["id"], *train["id"]] == [str(number) for number in range(2_000)]
    assert solution["id"].equals(test["id"])


def test_the_solution_matches_the_test_rows(table):
    _, test, solution = published(table)
    rows = test["row"].astype(int)
    assert solution["y"].astype(int).equals(-rows)
    assert list(solution["Usage"]) == list(np.where(rows < 1_400, "Public", "Private"))


def test_order_tells_neither_the_usage_nor_the_original_order(table):
    train, test, solution = published(table)
    for secret in (
        train["row"].astype(int),
        test["row"].astype(int),
        solution["Usage"] == "Public",
    ):
        assert abs(np.corrcoef(secret.index, secret)[0, 1]) < 0.1
        assert abs(np.corrcoef(secret[1:], secret[:-1])[0, 1]) < 0.1


def test_a_forecast_is_in_time_order(table):
    train, test, _ = published(table.sample(frac=1, random_state=0), keep_order=True)
    assert [*train["row"], *test["row"]] == [str(number) for number in range(2_000)]


def test_a_clustering_publishes_no_target(table):
    train, test, solution = published(table, train_on_target=False)
    assert list(train) == list(test) == ["id", "row"]
    assert "y" in solution


def test_values_are_written_as_they_were():
    table = pd.DataFrame(
        {
            "y": [1.0, 1.0, 1.0],
            "pressure": [118, None, 90],
            "code": ["007", "NA", "1.50"],
            "note": ['said "no", twice', "é\nè", None],
            "ratio": [0.1 + 0.2, 1e-9, 2.5],
        }
    )
    train, test, solution = published(table, stratified)
    rows = pd.concat([train, test])[["pressure", "code", "note", "ratio"]]
    assert set(rows.itertuples(index=False, name=None)) == {
        ("118", "007", 'said "no", twice', "0.30000000000000004"),
        ("", "NA", "é\nè", "1e-09"),
        ("90", "1.50", "", "2.5"),
    }
    assert set(solution["y"]) == {"1"}


@pytest.mark.parametrize(("name", "target"), [("id", "y"), ("Usage", "Usage")])
def test_a_name_that_the_files_need_is_refused(table, name, target):
    split = by_time(table["row"], SHARES, rng())
    with pytest.raises(InputError, match=f"“{name}”"):
        write_files(table.assign(**{name: 1}), target, split, rng())
