"""Whether the features in a table without ids stand in the order of test.csv."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from grader.metrics.metric import Array
from grader.outcomes import InputError
from grader.tables.dates import date_readings
from grader.tables.numbers import GAP, matches, read_numbers
from grader.tables.table import Column, Table

# In so few rows, columns can look alike or unrelated by chance.
FEW_ROWS = 10
# Sorting moves nearly every row, so a worker need not keep the whole test table to see it.
_KEPT_ROWS = 1_000


@dataclass(frozen=True)
class Excerpt:
    """The features of some test rows, which are in random order."""

    rows: Array
    columns: tuple[Column, ...]

    @classmethod
    def of(cls, features: Sequence[Column]) -> Excerpt:
        rows = np.random.default_rng(0).permutation(len(features[0]))[:_KEPT_ROWS].copy()
        return cls(rows, tuple(column.take(rows) for column in features))

    @cached_property
    def orders(self) -> Array:
        """For each column, its rows sorted by it. Ties stay in their random order."""
        orders = [np.argsort(_comparable(column), kind="stable") for column in self.columns]
        return np.array(orders, dtype=np.int16)

    def contradictions(self, features: Table, positions: Array) -> list[str]:
        """The names of the columns which show that the rows do not belong at these positions."""
        if not features.columns:
            return []
        own_rows = np.argsort(positions)[self.rows]
        moved: list[str] = []
        related: list[str] = []
        unrelated: list[str] = []
        for feature in self.columns:
            for column in features.find(feature.name)[:1]:
                # A gap may have been filled with anything.
                known = np.flatnonzero(~matches(feature.trimmed(), GAP))
                expected = _comparable(feature.take(known))
                found = _comparable(column.take(own_rows[known]))
                if _were_moved(expected, found, column):
                    moved.append(column.name)
                elif len(known) > FEW_ROWS and _varies(expected) and _varies(found):
                    (related if _follows(expected, found) else unrelated).append(column.name)
        return moved or (unrelated if len(unrelated) >= len(related) else [])


def _comparable(column: Column) -> Array:
    """Values that survive being read and saved again, with fewer digits or in another format."""
    with suppress(InputError):
        if not (numbers := read_numbers(column)).unreadable.any():
            with np.errstate(over="ignore"):
                return numbers.values.astype(np.float32)
    moments = next(date_readings(column), None)
    return np.asarray(pc.utf8_lower(column.trimmed()) if moments is None else moments)


def _varies(values: Array) -> bool:
    return len(np.unique(values)) > 1


def _were_moved(expected: Array, found: Array, column: Column) -> bool:
    """Whether the column has the same values in other rows. Two values may just be recoded."""
    if expected.dtype != found.dtype or len(wanted := np.unique(expected)) <= 2:
        return False
    differ = ~np.isclose(expected, found) if expected.dtype.kind == "f" else expected != found
    if not differ.any():
        return False
    return set(wanted.tolist()) <= set(_comparable(column.distinct()[0]).tolist())


def _follows(expected: Array, found: Array) -> bool:
    """Whether rows that are close in one are close in the other, as scaling and encoding keep them.

    This is the idea of Chatterjee's rank correlation.
    """
    ranks = np.unique(found, return_inverse=True)[1]
    between_neighbours = np.abs(np.diff(ranks[np.argsort(expected, kind="stable")])).mean()
    between_any = np.abs(ranks[:, np.newaxis] - ranks).mean()
    return bool(between_neighbours < 0.6 * between_any)
