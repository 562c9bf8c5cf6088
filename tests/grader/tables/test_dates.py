from datetime import datetime

import pytest

from grader.tables.dates import date_readings
from grader.tables.table import column_of


def readings(*cells):
    return [reading.to_pylist() for reading in date_readings(column_of("when", cells))]


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("2024-01-31", "2024-01-31"),
        ("2024/1/31", "2024-01-31"),
        ("31.01.2024", "2024-01-31"),
        ("1/31/24", "2024-01-31"),
        ("31-Jan-24", "2024-01-31"),
        ("31 January 2024", "2024-01-31"),
        ("Wednesday, January 31st, 2024", "2024-01-31"),
        ("2024-01", "2024-01-01"),
        ("Jan 2024", "2024-01-01"),
        ("2024-01-31T13:05:09.25", "2024-01-31 13:05:09.25"),
        ("2024-01-31T13:05:09Z", "2024-01-31 13:05:09"),
        ("2024-01-31 13:05:09+01:00", "2024-01-31 12:05:09"),
        ("1/31/2024 1:05 PM", "2024-01-31 13:05"),
        ("31.01.2024, 13:05", "2024-01-31 13:05"),
    ],
)
def test_a_date_has_one_reading(cell, moment):
    assert readings(cell) == [[datetime.fromisoformat(moment)]]


def test_one_order_of_day_and_month_holds_for_the_column():
    assert [days[0].month for days in readings("01/02/2024", "03/04/2024")] == [2, 1]
    assert [days[0].month for days in readings("01/02/2024", "03/14/2024")] == [1]


@pytest.mark.parametrize("cell", ["", "12", "1.5", "2024.5", "1.2024", "10-20", "May", "C22 C26"])
def test_other_cells_are_no_dates(cell):
    assert readings(cell) == readings("2024-01-31", cell) == []
