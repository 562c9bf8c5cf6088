"""Faults that a column of predictions or of true values can have, whatever the task."""

import re

import numpy as np

from grader.metrics.metric import Array, Objection
from grader.tables.numbers import GAP, matches, read_numbers
from grader.tables.table import Column
from grader.tasks.task import BadValues, Reading
from grader.wording import count, quote

_WRAPPED = r"^(\[.*|\(.*\)|[\w.]+\(.*\))$"


def is_gap(cell: str) -> bool:
    return bool(re.match(GAP, cell)) or cell.lower().lstrip("+-") == "inf"


def refuse_gaps(gaps: Array) -> None:
    if gaps.any():
        problem = f"{count(int(gaps.sum()), 'value is', 'values are')} empty, NaN or infinite"
        raise BadValues(Objection(problem, "Give every row a value.", gaps))


def refuse_wrapped(column: Column, suspects: Array) -> None:
    wrapped = suspects & matches(column.trimmed(), _WRAPPED)
    if wrapped.any():
        raise BadValues(
            Objection(
                f"Values such as {quote(column[int(wrapped.argmax())])} are arrays or tensors "
                "written as text",
                "Flatten the array first, for example with .ravel() or .item(), and write plain "
                "values.",
                wrapped,
            )
        )


def finite_numbers(column: Column) -> Reading:
    numbers = read_numbers(column)
    if numbers.unreadable.any():
        refuse_wrapped(column, numbers.unreadable)
        faults = count(int(numbers.unreadable.sum()), "value is no number", "values are no numbers")
        raise BadValues(
            Objection(
                f"{faults}, such as {quote(column[int(numbers.unreadable.argmax())])}",
                "Write plain numbers such as 21.5, with one decimal mark throughout and no units.",
                numbers.unreadable,
            )
        )
    refuse_gaps(~np.isfinite(numbers.values))
    return numbers.values, numbers.notes
