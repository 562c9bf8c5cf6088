"""A column of an instructor's table, with what its cells turn out to be."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from grader.metrics.metric import Array
from grader.outcomes import InputError
from grader.tables.dates import date_readings
from grader.tables.numbers import GAP, matches, only_numbers, read_numbers
from grader.tables.table import Column
from grader.wording import count, quote

# A column of measurements stays one when some cells say "trace" or "<5".
_MOSTLY = 0.8
_FEW_CATEGORIES = 20
_SIGN = r"^\s*[$€£¥]\s*|\s*[$€£¥%]\s*$"
_NUMBER_LIKE = r"^[\s$€£¥+−-]*[.,]?\d[\d\s.,'’eE+\x{a0}\x{202f}-]*[$€£¥%]?\s*$"


class Type(StrEnum):
    NUMBER = auto()
    DATE = auto()
    CATEGORY = auto()
    TEXT = auto()
    EMPTY = auto()


@dataclass(frozen=True, eq=False)
class Field:
    column: Column
    """As it is published."""
    type: Type
    values: Array
    """Numbers, seconds since 1970, or a code for each different text. NaN where there is none."""
    gaps: Array
    notes: tuple[str, ...] = ()
    doubt: str = ""
    """Why the order of these dates is not known."""

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def words(self) -> set[str]:
        """Those of its name, also where that is written as PassengerId."""
        return set(re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", self.name).lower()))

    @property
    def is_ordered(self) -> bool:
        return self.type in (Type.NUMBER, Type.DATE)

    @cached_property
    def known(self) -> Array:
        missing = np.isnan(self.values)
        return self.values[~missing] if missing.any() else self.values

    @cached_property
    def is_whole(self) -> bool:
        return self.type is Type.NUMBER and bool((self.known == np.floor(self.known)).all())

    @cached_property
    def distinct(self) -> int:
        return len(pd.unique(self.known))


def read_field(column: Column) -> Field:
    try:
        return _as_numbers(column) or _as_other(column)
    except InputError as doubt:
        # Either reading orders the rows well enough to look for leaks.
        field = read_field(replace(column, decimal_mark="."))
        note = f"Kept {quote(column.name)} as it is written. {doubt}"
        return replace(field, column=column, notes=(note,))


def _as_numbers(column: Column) -> Field | None:
    if not (numbers := only_numbers(column)):
        return None
    gaps = ~np.isfinite(numbers.values)
    kind = Type.EMPTY if gaps.all() else Type.NUMBER
    plain = Column(column.name, numbers.plain)
    return Field(plain, kind, np.where(gaps, np.nan, numbers.values), gaps, numbers.notes)


def _as_other(column: Column) -> Field:
    """Each different text is looked at once."""
    texts, rows = replace(column, cells=column.trimmed()).distinct()
    is_gap = matches(texts.cells, GAP)
    filled = texts.take(np.flatnonzero(~is_gap))
    gaps = is_gap[rows]
    filled_rows = (np.cumsum(~is_gap) - 1)[rows[~gaps]]

    def spread(values: Array) -> Array:
        by_row = np.full(len(column), np.nan)
        by_row[~gaps] = values[filled_rows]
        return by_row

    if readings := [r.cast(pa.int64()).to_numpy() / 1e6 for r in date_readings(filled)]:
        return _as_dates(column, [spread(reading) for reading in readings], gaps)
    if matches(filled.cells, _NUMBER_LIKE)[filled_rows].mean() >= _MOSTLY:
        bare = replace(filled, cells=pc.replace_substring_regex(filled.cells, _SIGN, ""))
        values = spread(read_numbers(bare).values)
        values[np.isinf(values)] = np.nan
        if np.isfinite(values[~gaps]).mean() >= _MOSTLY:
            return Field(column, Type.NUMBER, values, gaps, _strays(column, values, gaps))
    is_category = len(filled) <= min(len(filled_rows) / 2, max(_FEW_CATEGORIES, len(column) / 20))
    codes = spread(np.arange(len(filled)))
    return Field(column, Type.CATEGORY if is_category else Type.TEXT, codes, gaps)


def _strays(column: Column, values: Array, gaps: Array) -> tuple[str, ...]:
    if not (strays := np.isnan(values) & ~gaps).any():
        return ()
    return (
        f"{quote(column.name)} holds numbers and {count(int(strays.sum()), 'other value')}, such "
        f"as {quote(column[int(strays.argmax())])}. It stays as it is written.",
    )


def _as_dates(column: Column, readings: list[Array], gaps: Array) -> Field:
    """Where both day and month could come first, only the order of the rows can tell."""
    first, *others = readings
    order = np.argsort(first[~gaps]) if others else None
    if all((np.diff(other[~gaps][order]) >= 0).all() for other in others):
        return Field(column, Type.DATE, first, gaps)
    problem = f"The dates in {quote(column.name)} fit with the day first and with the month first."
    for reading, part in zip(readings, ("day", "month"), strict=True):
        steps = np.diff(reading[~gaps])
        if (steps >= 0).all() or (steps <= 0).all():
            note = f"{problem} Took the {part} first, which puts the rows in order."
            return Field(column, Type.DATE, reading, gaps, (note,))
    doubt = f"{problem} To split by them, write them with the year first, as in 2024-12-31."
    return Field(column, Type.DATE, first, gaps, (doubt,), doubt)
