"""A forecast's rows come in this order: training, public, private."""

import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from grader.metrics.metric import Array
from grader.outcomes import InputError
from grader.solution import Solution
from grader.sources import Sources
from grader.tables.dates import date_readings
from grader.tables.numbers import read_numbers
from grader.tables.table import Column, stacked
from grader.wording import quote

RUNNING_TIME = re.compile(r"t|time(stamp|step)?|date(time)?|year|step|period")
# These may start again, so they tell the time only where they go on past the training rows.
TIME_UNIT = re.compile(r"quarter|month|week|day|hour|minute|second")


def check_chronology(sources: Sources, solution: Solution) -> None:
    """One column of times that agrees is enough, since others may date something else."""
    assert sources.train is not None
    assert sources.test is not None
    known = len(sources.train)
    faults = [
        (f"the column {quote(column.name)}", _fault(times[:known], times[known:], solution))
        for column in sources.test.columns
        for twin in sources.train.find(column.name)[:1]
        for times in _as_times(stacked([twin, column]), known)
        if times.min() < times.max()
    ]
    by_order = _fault(np.zeros(1), np.arange(len(sources.test)), solution)
    faults = faults or [("the order of the test file", by_order)]
    if all(fault for _, fault in faults):
        evidence, fault = faults[0]
        raise InputError(
            f"By {evidence}, {fault}. In a forecast, the training rows come first, then the "
            "public ones, then the private ones. Split the rows by time."
        )


def _as_times(column: Column, known: int) -> Iterator[Array]:
    """Each way to read the column as times. Its first `known` rows are the training rows."""
    yield from map(np.asarray, date_readings(column))
    runs = RUNNING_TIME.fullmatch(column.key)
    if runs or TIME_UNIT.fullmatch(column.key):
        with suppress(InputError):
            times = read_numbers(column).values
            goes_on = times[:known].max() < times[known:].min()
            if goes_on or (runs and (np.diff(times[:known]) >= 0).all()):
                yield times


def _fault(training: Array, test: Array, solution: Solution) -> str:
    public = test[solution.public.rows]
    if solution.private and test[solution.private.rows].min() < public.max():
        return "a private row comes before a public one"
    return "a test row comes before a training row" if public.min() < training.max() else ""
