"""An instructor's table, with a name and a type for each column."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import count as count_from

import numpy as np

from grader.design.fields import Field, Type, read_field
from grader.metrics.metric import Array
from grader.outcomes import InputError
from grader.tables.numbers import exact_number, ungrouped, with_marks_of_table
from grader.tables.reader import read_table
from grader.tables.table import Column, Table
from grader.tasks.cells import is_gap
from grader.wording import listing, quote

_FEWEST_TERMS = 5
_ROUNDING = 1e-3
_SAMPLED_ROWS = 50


@dataclass(frozen=True)
class Sheet:
    fields: tuple[Field, ...]
    notes: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.fields[0].values)

    def find(self, name: str, purpose: str) -> Field:
        """By its name, or by another spelling that only one column has."""
        table = Table(tuple(field.column for field in self.fields))
        found = table.find(name.strip())
        if len(found) == 1:
            return self.fields[table.place(found[0])]
        if found:
            raise InputError(
                f"{quote(name)} could be any of {listing(column.name for column in found)}. "
                f"Spell the column {purpose} exactly."
            )
        raise InputError(
            f"There is no column {quote(name)} {purpose}. Choose from {listing(table.names)}."
        )

    def take(self, rows: Array) -> Sheet:
        """Read anew, since a footnote among the other rows may have made dates look like text."""
        return replace(self, fields=tuple(read_field(f.column.take(rows)) for f in self.fields))


def read_sheet(raw: bytes) -> Sheet:
    table = read_table(raw)
    if not len(table):
        raise InputError("There are no rows below the header. Check that this is the right file.")
    table = _without_units(table)
    columns, renamings = _named(with_marks_of_table(table.columns))
    fields = tuple(map(read_field, columns))
    totals = []
    if _ends_in_totals(fields):
        fields = tuple(read_field(column.head(len(table) - 1)) for column in columns)
        totals = ["Left out the last row, which holds the totals of the rows above it."]
    readings = (note for field in fields for note in field.notes)
    return Sheet(fields, (*table.notes, *_missing_header(table), *renamings, *totals, *readings))


def unused_name(name: str, taken: Collection[str]) -> str:
    if name not in taken:
        return name
    return next(new for number in count_from(2) if (new := f"{name}_{number}") not in taken)


def _named(columns: Sequence[Column]) -> tuple[list[Column], list[str]]:
    """Each with a name of its own, on one line."""
    given = [" ".join(column.name.split()) for column in columns]
    taken, seen = set(given), {""}
    named, notes = [], []
    for place, (name, column) in enumerate(zip(given, columns, strict=True), start=1):
        if name in seen:
            fault = "repeats a name" if name else "has no name"
            name = unused_name(name or f"unnamed_{place}", taken)
            notes.append(f"Column {place} {fault}, and is now {quote(name)}.")
        taken.add(name)
        seen.add(name)
        named.append(replace(column, name=name))
    return named, notes


def _without_units(table: Table) -> Table:
    """A line of units or labels under the header would turn each column of numbers into text."""
    if len(table) <= _FEWEST_TERMS:
        return table
    if any(exact_number(ungrouped(column[0])) is not None for column in table.columns):
        return table
    below = np.arange(1, min(len(table), _SAMPLED_ROWS))
    tops = [c[0] for c in table.columns if read_field(c.take(below)).type is Type.NUMBER]
    if sum(not is_gap(top) for top in tops) < 2:
        return table
    rest = tuple(replace(column, cells=column.cells[1:]) for column in table.columns)
    note = f"Left out the first row, which holds words such as {listing(tops[:3])} above numbers."
    return Table(rest, (*table.notes, note))


def _ends_in_totals(fields: Sequence[Field]) -> bool:
    """Ids and years are not added up, so half of the last row's numbers are enough."""
    numbers = [f.known for f in fields if f.type is Type.NUMBER and not np.isnan(f.values[-1])]
    totals = sum(
        np.count_nonzero(values) > _FEWEST_TERMS
        and abs(values[-1]) > np.abs(values[:-1]).max()
        and np.isclose(values[-1], values[:-1].sum(), rtol=_ROUNDING, atol=0)
        for values in numbers
    )
    return bool(totals and 2 * totals >= len(numbers))


def _missing_header(table: Table) -> list[str]:
    """pandas numbers the columns of an array, which is a header all the same."""
    numbers = [number for name in table.names if (number := exact_number(name)) is not None]
    if 2 * len(numbers) <= len(table.names) or numbers == sorted(set(numbers)):
        return []
    return [
        f"The first line ({listing(table.names[:3])}) was taken as the columns' names. If it "
        "holds values, add a line of names above it."
    ]
