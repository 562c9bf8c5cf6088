import pandas as pd
import pytest

from grader.outcomes import InputError
from grader.publishing import prepare
from grader.rules import Rules

DAYS = pd.date_range("2024-01-28", periods=8)
IN_ORDER = ["Public", "Public", "Private", "Private"]


def check(usage, **columns):
    """The first four rows are for training."""
    table = pd.DataFrame({"id": [4, 5, 6, 7, 0, 1, 2, 3], **columns, "y": range(8)})
    test = table[4:]
    tables = (test[["id", "y"]].assign(Usage=usage), table[:4], test.drop(columns="y"))
    solution, train, test = (t.to_csv(index=False).encode() for t in tables)
    prepare(train, test, solution, Rules("forecasting", ("mae",)))


@pytest.mark.parametrize(
    ("usage", "columns"),
    [
        (IN_ORDER, {}),
        (IN_ORDER, {"id": DAYS}),
        (IN_ORDER, {"when": DAYS.strftime("%d/%m/%Y")}),
        (IN_ORDER, {"when": DAYS, "opened": DAYS[::-1]}),
        (IN_ORDER, {"month": [9, 10, 11, 12, 1, 2, 3, 4]}),
        (IN_ORDER, {"year": [2020, 2020, 2021, 2021, 2021, 2022, 2022, 2023]}),
        (IN_ORDER[::-1], {"when": DAYS[[0, 1, 2, 3, 7, 6, 5, 4]]}),
        (["Public", "Private"] * 2, {"day": [1, 2, 1, 2, 3, 4, 3, 4]}),
        ("Public", {"when": DAYS}),
    ],
)
def test_a_forecast_in_time_order_passes(usage, columns):
    check(usage, **columns)


@pytest.mark.parametrize(
    ("usage", "columns", "message"),
    [
        (IN_ORDER, {"when": DAYS[[4, 5, 6, 7, 0, 1, 2, 3]]}, '"when", a test row comes before'),
        (IN_ORDER, {"t": [4, 5, 6, 7, 0, 1, 2, 3]}, '"t", a test row comes before'),
        (IN_ORDER[::-1], {"id": DAYS}, '"id", a private row comes before'),
        (["Public", "Private"] * 2, {}, "order of the test file, a private row comes before"),
    ],
)
def test_a_forecast_out_of_time_order_is_refused(usage, columns, message):
    with pytest.raises(InputError, match=message):
        check(usage, **columns)
