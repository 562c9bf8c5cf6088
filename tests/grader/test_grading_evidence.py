"""Published data settles what a file alone leaves open: its order, its column and its marks."""

import numpy as np
import pandas as pd
import pytest

from grader.rules import Rules
from grader.solution import load_solution
from tests.grader.building import lines, refusal, scored

ROWS = 1_500
RNG = np.random.default_rng(0)
TEST = pd.DataFrame(
    {
        "id": range(ROWS),
        "year": np.sort(RNG.integers(2000, 2006, ROWS)),
        "day": RNG.integers(1, 366, ROWS),
        "low": np.where(RNG.random(ROWS) < 0.2, np.nan, RNG.normal(8, 5, ROWS)),
        "town": RNG.choice(["Ayr", "Bath", "Cork"], ROWS),
        "time": pd.date_range("2025-01-06", periods=ROWS, freq="h"),
    }
)
VIEWS = RNG.integers(1_000, 9_000, ROWS)
CHANCES = RNG.random(ROWS)
LABELS = (CHANCES > 0.5).astype(int)


def csv(table, **options):
    return table.to_csv(**{"index": False} | options).encode()


def challenge(truth, task, metric, published=True):
    train = csv(TEST.assign(id=TEST.id + ROWS, y=truth[::-1]))
    tables = (train, csv(TEST)) if published else ()
    return load_solution(csv(TEST[["id"]].assign(y=truth)), Rules(task, (metric,)), *tables)


NUMBERS = challenge(VIEWS, "regression", "mae")
NUMBERS_ALONE = challenge(VIEWS, "regression", "mae", published=False)
PROBABILITIES = challenge(LABELS, "classification", "log_loss")
IDS = TEST[["id"]]
WHOLE = TEST.assign(y=VIEWS)
NO_IDS = WHOLE.drop(columns="id")
SCALED = NO_IDS[["year", "day", "low"]].apply(lambda c: (c - c.mean()) / c.std()).assign(y=VIEWS)


@pytest.mark.parametrize("index", [False, True])
@pytest.mark.parametrize(
    "table",
    [
        NO_IDS.sort_values(["year", "day"]),
        NO_IDS[["time", "y"]][::-1],
        NO_IDS[["time", "y"]].assign(time=TEST.time.dt.strftime("%d.%m.%Y %H:%M"))[::-1],
        NO_IDS[["town", "y"]].sort_values("town"),
        NO_IDS[["low", "y"]].round(1).sort_values("y"),
        SCALED.fillna(0).sort_values(["year", "day"]),
    ],
)
def test_features_in_another_order_are_refused(table, index):
    raw = csv(table.reset_index(drop=True), index=index)
    assert "not in the order of test.csv" in refusal(NUMBERS, raw)


@pytest.mark.parametrize(
    "table",
    [
        NO_IDS,
        SCALED.fillna(0),
        NO_IDS[["low", "y"]].fillna(8).round(),
        NO_IDS[["day", "y"]].assign(day=np.sin(TEST.day / 58)),
        NO_IDS[["town", "y"]].assign(town=TEST.town.factorize()[0]),
        NO_IDS[["time", "y"]].assign(time=TEST.time.astype("int64")),
        NO_IDS.assign(day=RNG.random(ROWS)),
    ],
)
def test_prepared_features_in_the_right_order_score(table):
    assert scored(NUMBERS, csv(table)).public == {"mae": 0}


@pytest.mark.parametrize("index", [False, True])
@pytest.mark.parametrize("names", [["day", "z", "key", "y"], ["y", "z", "key"]])
def test_ids_under_another_name_are_found_in_any_column(names, index):
    table = WHOLE.assign(key=TEST.id, z=1).sample(frac=1, random_state=0)[names]
    outcome = scored(NUMBERS, csv(table.reset_index(drop=True), index=index))
    assert outcome.public == {"mae": 0}
    assert '"key" holds the test ids' in outcome.notes[0]


def test_shuffled_ids_of_other_rows_leave_the_order_in_doubt():
    table = pd.DataFrame({"key": RNG.permutation(ROWS) + ROWS, "y": VIEWS})
    assert "in doubt" in refusal(NUMBERS, csv(table))


@pytest.mark.parametrize(
    ("solution", "table"),
    [
        (NUMBERS, IDS.assign(y=5000.5, other=VIEWS)),
        (NUMBERS, IDS.assign(other=VIEWS, y=5000.5)),
        (NUMBERS, IDS.assign(y=VIEWS + 1, other=VIEWS)),
        (NUMBERS, TEST.assign(y=0, other=VIEWS)),
        (NUMBERS_ALONE, IDS.assign(y=0, other=VIEWS)),
        (challenge(LABELS, "classification", "f1"), IDS.assign(y=0, other=LABELS)),
        (challenge(LABELS, "clustering", "ari", False), IDS.assign(y=TEST.id % 2, other=LABELS)),
        (PROBABILITIES, IDS.assign(y=LABELS, other=CHANCES)),
        (PROBABILITIES, IDS.assign(y=LABELS, other=np.maximum(CHANCES, 1 - CHANCES))),
        (PROBABILITIES, TEST.assign(other=CHANCES, y=LABELS)),
        (
            challenge(LABELS, "classification", "roc_auc", False),
            IDS.assign(other=CHANCES, y=LABELS),
        ),
    ],
)
def test_a_rival_is_refused_under_any_name(solution, table):
    message = refusal(solution, csv(table))
    assert "More than one column" in message
    assert '"other"' in message


@pytest.mark.parametrize("solution", [NUMBERS, NUMBERS_ALONE], ids=["published", "alone"])
@pytest.mark.parametrize(
    "table",
    [
        WHOLE,
        TEST.assign(y=5000),
        IDS.assign(y=VIEWS).merge(TEST),
        TEST.assign(lag=np.roll(VIEWS, 1), y=VIEWS, squared=TEST.day**2),
        IDS.assign(lag=np.roll(VIEWS, 1), y=VIEWS),
        IDS.assign(y=VIEWS, spread=CHANCES),
        IDS.assign(y=VIEWS, result=VIEWS.astype(float)),
    ],
)
def test_features_and_copies_are_no_rivals(solution, table):
    assert scored(solution, csv(table)).public == scored(solution, csv(table[["id", "y"]])).public


@pytest.mark.parametrize("separator", [",", " "])
@pytest.mark.parametrize("form", ["{:.18e}", "{:.2f}"])
def test_probabilities_without_a_header_are_asked_for_one(separator, form):
    raw = lines(None, form + separator + form, 1 - CHANCES, CHANCES)
    assert "after each class" in refusal(PROBABILITIES, raw)


def written(values, form, marks):
    return [form.format(value).translate(str.maketrans(",.", marks)) for value in values]


@pytest.mark.parametrize(("separator", "marks"), [(";", ".,"), (";", ",."), ("\t", ".,")])
@pytest.mark.parametrize("smallest", [900, 1_000])
def test_thousands_marks_are_not_read_as_decimals(separator, marks, smallest):
    table = IDS.assign(y=written([2_723, smallest, *VIEWS[2:]], "{:,}", marks))
    assert "could be 2.723 or 2723" in refusal(NUMBERS, csv(table, sep=separator))


@pytest.mark.parametrize(
    "truth",
    [VIEWS / 1000, VIEWS / 10.01, np.append(VIEWS[1:] / 1000, 1e7)],
    ids=["1", "100", "tail"],
)
def test_three_decimals_on_the_targets_scale_score(truth):
    raw = csv(IDS.assign(y=truth.clip(1, 999)), float_format="%.3f")
    assert scored(challenge(truth, "regression", "mae"), raw).notes == ()


def test_the_small_mean_of_large_values_scores():
    solution = challenge(np.resize([-3_000, 3_002.5], ROWS), "regression", "mae")
    assert scored(solution, csv(IDS.assign(y="1.250"))).notes == ()


def test_hidden_values_are_no_evidence_of_the_scale():
    assert scored(NUMBERS_ALONE, csv(IDS.assign(y="2.723"))).notes == ()


@pytest.mark.parametrize("header", [None, "y"])
@pytest.mark.parametrize("marks", [" ,", "\u202f,", ",.", ".,"])
def test_one_column_may_group_its_thousands(header, marks):
    raw = lines(header, "{}", written(VIEWS, "{:,.1f}", marks))
    assert scored(NUMBERS, raw).public == {"mae": 0}
