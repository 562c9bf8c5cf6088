import numpy as np
import pandas as pd
import pytest

from grader.outcomes import InputError
from grader.structure import SplitKind
from tests.grader.design.designed import (
    as_text,
    designed,
    finding,
    labelled,
    measurements,
    parts,
    suspects,
)

DAYS = pd.date_range("2023-01-01", periods=400)


def series(times=DAYS):
    steps = np.arange(len(times))
    weekly = 10 * np.sin(2 * np.pi * steps / 7) + np.random.default_rng(0).normal(size=len(steps))
    return pd.DataFrame({"when": times, "y": (100 + steps / 50 + weekly).round(2)})


def visits(name="patient_id"):
    """Each patient has one label and one height, in all five rows."""
    patients = labelled(80).assign(**{name: [f"P{number:03}" for number in range(80)]})
    return pd.concat([patients] * 5).assign(b=np.random.default_rng(1).random(400))


def is_in_time_order(made, column="when", **spelling):
    train, public, private = (pd.to_datetime(part[column], **spelling) for part in parts(made))
    return train.max() < public.min() and public.max() < private.min()


def test_each_part_gets_its_share_of_each_class():
    made = designed(labelled(classes=("a", "b", "c", "d")), public_share=0.1, private_share=0.3)
    assert [set(part["y"].value_counts()) for part in parts(made)] == [{60}, {10}, {30}]
    preview = made.preview
    assert (preview.train_rows, preview.public_rows, preview.private_rows) == (240, 40, 120)


def test_each_part_gets_its_share_of_large_numbers():
    table = measurements()
    top = table["y"].quantile(0.9)
    sizes = [(part["y"].astype(float) > top).sum() for part in parts(designed(table))]
    assert sizes == [24, 8, 8]


def test_a_sorted_table_is_shuffled():
    made = designed(labelled().sort_values("y"))
    hidden = as_text(made.publication.solution)
    assert abs(np.corrcoef(hidden.index, hidden["y"] == "yes")[0, 1]) < 0.25
    assert finding(made, "sorted by the target").mended


@pytest.mark.parametrize("split", [None, SplitKind.GROUP, SplitKind.TIME])
def test_rows_that_differ_only_in_a_dropped_column_stay_on_one_side(split):
    table = pd.concat([labelled(300), labelled(300).head(100)]).sample(frac=1, random_state=0)
    table["batch"] = np.arange(400) // 4
    made = designed(table, split=split, split_column=split and "batch", drop=("batch",))
    rows = [set(zip(part["a"], part["b"], strict=True)) for part in parts(made)]
    assert sum(map(len, rows)) == len(set.union(*rows))
    assert finding(made, "100 rows repeat").mended


def test_a_board_of_copies_alone_is_refused():
    table = pd.concat([labelled(200)] * 2).assign(when=DAYS)
    with pytest.raises(InputError, match="every row of a board is a copy"):
        designed(table, drop=("when",))


def test_few_possible_rows_are_no_duplicates():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(0, 2, (1_000, 6)), columns=[*"abcde", "y"])
    made = designed(table)
    assert (made.preview.public_rows, made.preview.private_rows) == (200, 200)
    assert not finding(made, "only 32 different rows").mended


def test_a_row_with_very_many_copies_stays_in_training():
    table = pd.concat([labelled(200), labelled(200).iloc[[0] * 200]])
    sizes = [designed(table, seed=seed).preview.train_rows for seed in range(3)]
    assert sizes == pytest.approx([320] * 3, abs=2)


def test_a_class_too_rare_to_split_stays_in_training():
    table = labelled()
    table.loc[:1, "y"] = "maybe"
    made = designed(table, metric="log_loss")
    assert [(part["y"] == "maybe").sum() for part in parts(made)] == [2, 0, 0]
    assert '"maybe"' in finding(made, "too rare").message


def test_repeated_ids_are_split_by_group():
    made = designed(visits())
    assert (made.preview.settled.split, suspects(made)) == (SplitKind.GROUP, {})
    assert sum(part["patient_id"].nunique() for part in parts(made)) == 80


def test_ids_that_were_given_out_by_class_are_a_leak_across_groups_too():
    table = visits().assign(patient_id=lambda t: t.index + 100 * (t.y == "yes"))
    assert list(suspects(designed(table))) == ["patient_id"]


def test_the_ids_of_classes_are_a_leak_and_no_groups():
    table = labelled(classes=[f"kind {number}" for number in range(20)])
    made = designed(table.assign(kind_id=pd.factorize(table["y"])[0]))
    assert (made.preview.settled.split, [*suspects(made)]) == (SplitKind.STRATIFIED, ["kind_id"])


def test_groups_under_another_name_are_pointed_out():
    made = designed(visits("chart"))
    assert made.preview.settled.split is SplitKind.STRATIFIED
    assert list(suspects(made)) == ["chart"]
    assert not finding(made, '"chart" seems to name 80 groups').mended


def test_dates_beside_features_make_a_split_by_time():
    made = designed(measurements().assign(when=DAYS).sample(frac=1, random_state=0))
    assert made.rules.task == "regression"
    assert is_in_time_order(made)


def test_a_random_split_of_dated_rows_is_pointed_out():
    made = designed(measurements().assign(when=DAYS), split=SplitKind.STRATIFIED)
    assert not finding(made, '"when" holds times').mended


def test_classes_collected_one_after_the_other_are_not_split_by_time():
    made = designed(labelled().sort_values("y").assign(when=DAYS))
    assert made.preview.settled.split is SplitKind.STRATIFIED
    assert list(suspects(made)) == ["when"]


def test_a_birth_date_and_a_model_year_are_features():
    table = measurements().assign(date_of_birth=DAYS, year=lambda t: 1990 + t.index % 30)
    made = designed(table)
    assert (made.preview.settled.split, made.preview.findings) == (SplitKind.STRATIFIED, ())


@pytest.mark.parametrize("spelling", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%y", "%B %d, %Y"])
def test_a_lone_series_is_a_forecast_in_time_order(spelling):
    made = designed(series(DAYS.strftime(spelling)).sample(frac=1, random_state=0))
    assert (made.rules.task, made.rules.season) == ("forecasting", 7)
    files = (made.publication.train, made.publication.test)
    assert [day for file in files for day in as_text(file)["when"]] == [*DAYS.strftime(spelling)]


def test_small_counts_on_numbered_days_are_a_forecast():
    made = designed(pd.DataFrame({"day": range(400), "y": (series()["y"] // 5).astype(int)}))
    assert (made.rules.task, made.preview.settled.split_column) == ("forecasting", "day")


def test_a_steady_trend_is_no_leak_of_time():
    made = designed(series().assign(y=np.arange(400) * 1.5))
    assert (made.rules.task, suspects(made)) == ("forecasting", {})


def test_a_forecast_without_times_follows_the_table():
    made = designed(series()[["y"]], task="forecasting")
    assert [*parts(made)[0]["y"].astype(float)] == [*series()["y"].head(320)]
    assert not finding(made, "taken to be in time order").mended


def test_the_order_of_the_rows_settles_day_and_month():
    days = DAYS[(DAYS.day <= 12) & (DAYS.year == 2023)].strftime("%m/%d/%Y")
    made = designed(series(days))
    assert is_in_time_order(made, format="%m/%d/%Y")
    assert "Took the month first" in made.preview.outline.notes[0]
    with pytest.raises(InputError, match="day first and with the month first"):
        designed(series(days).sample(frac=1, random_state=0), task="forecasting")
