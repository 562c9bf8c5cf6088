from importlib import resources

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from grader.outcomes import InputError
from tests.grader.design.designed import designed, finding, labelled, measurements, suspects


def noise(table, seed=1):
    return np.random.default_rng(seed).random(len(table))


LEAKS_OF_NUMBERS = {
    "copy": lambda t: t.y,
    "unit": lambda t: (t.y * 1.8 + 32).round(),
    "logarithm": lambda t: np.log(t.y),
    "mistyped": lambda t: t.y.mask(noise(t) < 0.03, -999),
    "partly filled": lambda t: t.y.where(noise(t) < 0.3),
    "with a sign": lambda t: "$" + t.y.astype(str),
    "with remarks": lambda t: t.y.astype(str).mask(noise(t) < 0.05, "see notes"),
    "sum": lambda t: t.y + t.a,
    "sum with gaps": lambda t: (t.y + t.a).where(noise(t) < 0.5),
    "mistyped sum": lambda t: (t.y + t.a).mask(noise(t) < 0.015, 99_999),
    "difference": lambda t: t.y - 3 * t.b,
    "product": lambda t: t.y * t.a,
    "ratio": lambda t: t.y / t.b**0.1,
    "filled when high": lambda t: pd.Series(noise(t)).where(t.y > 65),
}
LEAKS_OF_CLASSES = {
    "copy": lambda t: t.y,
    "renamed": lambda t: t.y.map({"low": "C", "mid": "A", "high": "B"}),
    "numbered": lambda t: t.y.map({"low": 2, "mid": 9, "high": 4}),
    "finer": lambda t: t.y + (noise(t) * 5).astype(int).astype(str),
    "thresholds": lambda t: t.y.map({"low": 0, "mid": 1, "high": 2}) + noise(t),
    "zero or an amount": lambda t: (t.y != "low") * noise(t) + (t.y == "high"),
    "filled": lambda t: pd.Series(noise(t)).where((t.y == "high") & (noise(t, 2) < 0.4)),
    "empty": lambda t: t.colour.mask(t.y == "low"),
}


@pytest.mark.parametrize("leak", LEAKS_OF_NUMBERS)
def test_a_leak_of_a_number_is_left_out(leak):
    made = designed(measurements().assign(leak=LEAKS_OF_NUMBERS[leak]))
    assert list(suspects(made)) == ["leak"]
    assert made.publication.columns == ("id", "a", "b", "colour", "y")


@pytest.mark.parametrize("leak", LEAKS_OF_CLASSES)
def test_a_leak_of_classes_is_left_out(leak):
    made = designed(labelled(classes=("low", "mid", "high")).assign(leak=LEAKS_OF_CLASSES[leak]))
    assert list(suspects(made)) == ["leak"]
    assert finding(made, '"leak" is left out').mended


def test_a_ratio_is_found_where_no_line_fits():
    made = designed(measurements().assign(leak=lambda t: t.y / t.b))
    assert len(found := suspects(made)) == 1
    assert "product or ratio" in (found.get("leak") or found["b"])


def test_classes_that_compare_two_columns_lose_the_stronger():
    table = measurements().assign(cost=lambda t: 48 + 4 * noise(t))
    made = designed(table.assign(y=np.where(table.a > table.cost, "profit", "loss")))
    assert suspects(made) == {"a": 'Comparing it with "cost" gives the target.'}


def test_all_parts_of_a_total_are_left_out():
    table = measurements().assign(c=lambda t: 20 * noise(t), d=lambda t: noise(t, 2))
    assert set(suspects(designed(table.assign(y=table.a + table.b + table.c)))) == {"a", "b", "c"}


def test_a_pair_is_found_among_500_columns():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(100, 500)).round(3))
    table = table.add_prefix("x").assign(y=lambda t: 2 * t.x417 - t.x23)
    assert list(suspects(designed(table))) == ["x417"]


def test_a_leak_of_a_very_rare_class_is_found():
    table = measurements(20_000).assign(y=lambda t: (t.index % 2_000 == 7).astype(int))
    assert list(suspects(designed(table.assign(leak=table.y * 5)))) == ["leak"]


def test_renamed_classes_are_found_in_30_rows():
    table = labelled(30).assign(leak=lambda t: t.y.str.upper())
    assert list(suspects(designed(table))) == ["leak"]


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits", "diabetes"])
def test_strength_alone_is_no_leak(name):
    table = getattr(datasets, f"load_{name}")(as_frame=True).frame.head(600)
    made = designed(table, "target")
    assert suspects(made) == {}
    assert made.rules.task == ("regression" if name == "diabetes" else "classification")


@pytest.mark.parametrize(
    ("name", "target"), [("penguins", "species"), ("diabetes", "diabetes"), ("weather", "max_temp")]
)
def test_the_shipped_tables_keep_every_column(name, target):
    raw = (resources.files("challenges.builtin") / "data" / f"{name}.csv").read_bytes()
    assert suspects(designed(raw, target)) == {}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("make", [measurements, labelled])
def test_noise_in_a_small_wide_table_raises_no_alarm(make, seed):
    rng = np.random.default_rng(seed)
    values = np.hstack([rng.normal(size=(30, 40)).round(2), rng.integers(0, 4, (30, 40))])
    values[rng.random(values.shape) < 0.2] = np.nan
    assert suspects(designed(make(30, seed).join(pd.DataFrame(values).add_prefix("x")))) == {}


def test_a_column_that_agrees_in_96_rows_of_100_is_honest():
    table = labelled().assign(vote=lambda t: ((t.y == "yes") ^ (t.index % 25 == 0)).astype(int))
    assert suspects(designed(table)) == {}


def test_repeated_rows_make_no_column_look_strong():
    assert suspects(designed(pd.concat([labelled(100)] * 8))) == {}


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("PassengerId", lambda t: t.index * 17 % 401),
        ("Unnamed: 0", lambda t: t.index % 200),
        ("row", lambda t: t.index + 1),
        ("case", lambda t: t.index * 7 + 3),
        ("badge", lambda t: t.index * 7_919 % 80_000 + 10_000),
        ("who", lambda t: [f"Person {row}" for row in t.index]),
        ("Usage", lambda t: np.where(t.index % 2, "Public", "Private")),
    ],
)
def test_a_column_that_names_rows_is_left_out(name, values):
    assert list(suspects(designed(measurements().assign(**{name: values})))) == [name]


def test_an_id_is_found_in_a_table_with_repeated_rows():
    table = labelled(300).assign(row=range(300), who=lambda t: "No. " + t.row.astype(str))
    made = designed(pd.concat([table, table.head(100)]))
    assert list(suspects(made)) == ["row", "who"]
    assert finding(made, "100 rows repeat").mended


def test_prose_and_large_measurements_are_no_ids():
    table = measurements().assign(
        review=lambda t: [f"I have used this for {row} days and it still works" for row in t.index],
        price=lambda t: (t.a * 1_000 + 200_000).round().astype(int),
    )
    assert suspects(designed(table)) == {}


def test_the_instructor_has_the_last_word():
    made = designed(measurements().assign(Leak=lambda t: t.y * 2), keep=("leak",), drop=("B",))
    assert made.publication.columns == ("id", "a", "colour", "y", "Leak")
    assert (made.preview.settled.keep, made.preview.settled.drop) == (("Leak",), ("b",))
    assert not finding(made, '"Leak" is kept').mended


def test_the_answers_themselves_cannot_be_kept():
    with pytest.raises(InputError, match='"leak" would show students the answers'):
        designed(measurements().assign(leak=lambda t: t.y), keep=("leak",))


def test_a_clustering_keeps_columns_that_separate_its_groups():
    table = labelled().assign(apart=lambda t: 9 * (t.y == "yes") + noise(t), name=lambda t: t.y)
    assert list(suspects(designed(table, task="clustering"))) == ["name"]


def test_a_column_that_only_grows_with_time_is_no_leak_of_a_smooth_series():
    steps = np.arange(400)
    table = pd.DataFrame(
        {"date": pd.date_range("2020-01-01", periods=400), "y": 5 + np.sin(steps / 30)}
    )
    table = table.assign(people=1000.5 + steps**1.5, curved=np.exp(table.y * 3))
    assert list(suspects(designed(table))) == ["curved"]


def test_row_numbers_that_start_again_in_each_class_are_an_id():
    table = measurements().assign(y=lambda t: t.index // 200)
    table["case"] = np.concatenate([np.arange(200) * 14, np.arange(200) * 14 + 5])
    assert list(suspects(designed(table))) == ["case"]
