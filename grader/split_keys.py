"""Each row's group or time, from a published column or from a table of its own."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from grader.metrics.metric import Array
from grader.outcomes import InputError
from grader.structure import SplitKind, Structure
from grader.tables.dates import date_readings
from grader.tables.numbers import read_numbers
from grader.tables.reader import read_table
from grader.tables.table import Column, Table, column_of, stacked
from grader.tables.writer import write_csv
from grader.wording import blaming, count, listing, quote

_KEYS = "split.csv"
_FILES = ("train", "test")


@dataclass(frozen=True)
class Keys:
    """A number for each row. Rows of one group or time share it, and later times have larger."""

    train: Array
    test: Array


def write_keys(kind: SplitKind, keys: Keys) -> bytes:
    files = column_of("file", _FILES).take(np.repeat([0, 1], [len(keys.train), len(keys.test)]))
    numbers = pa.array(np.concatenate([keys.train, keys.test])).cast(pa.string())
    return write_csv([files, Column(kind, pa.chunked_array([numbers]))])


def read_keys(structure: Structure, train: Table, test: Table) -> Keys | None:
    """None where the rows' groups or times are not known."""
    if not structure.is_keyed:
        if structure.column or structure.keys:
            raise InputError(
                f"Only a split by group or time has a column or a {_KEYS}. Split by "
                f"{quote(SplitKind.GROUP)} or {quote(SplitKind.TIME)}."
            )
        return None
    column = _published(structure.column, train, test) if structure.column else None
    if structure.keys:
        with blaming(_KEYS):
            column = _listed(structure.keys, len(train), len(test))
    if column is None:
        return None
    if gaps := int(column.blanks().sum()):
        raise InputError(
            f"{quote(column.name)} decides the split, and is empty in {count(gaps, 'row')}. "
            "Fill those in."
        )
    if structure.kind is SplitKind.GROUP:
        codes = Column("", column.trimmed()).distinct()[1]
    elif (times := _times(column, len(train))) is not None:
        codes = counted_from_zero(times)
    else:
        return None
    return Keys(codes[: len(train)], codes[len(train) :])


def counted_from_zero(values: Array) -> Array:
    return np.unique(values, return_inverse=True)[1]


def _published(name: str, train: Table, test: Table) -> Column:
    for file, table in (("training", train), ("test", test)):
        if name not in table.names:
            raise InputError(
                f"The split is by {quote(name)}, and the {file} file has no such column. Choose "
                f"from {listing(table.names)}, or give the groups or times in a {_KEYS}."
            )
    return stacked([train.find(name)[0], test.find(name)[0]])


def _listed(raw: bytes, train_rows: int, test_rows: int) -> Column:
    table = read_table(raw)
    if len(table.columns) != 2:
        raise InputError(
            f"Its columns are {listing(table.names)}. Give it two: the file, and the group or time."
        )
    files, keys = table.columns
    rows = [np.flatnonzero(files.trimmed().to_numpy() == file) for file in _FILES]
    if [*map(len, rows), len(table)] != [train_rows, test_rows, train_rows + test_rows]:
        raise InputError(
            f"Of its {count(len(table), 'row')}, {len(rows[0]):,} begin with “train” and "
            f"{len(rows[1]):,} with “test”. Give it one for each of the {train_rows:,} training "
            f"rows and the {test_rows:,} test rows, in their order."
        )
    return keys.take(np.concatenate(rows))


def _times(column: Column, train_rows: int) -> Array | None:
    """Where the day or the month could come first, the test rows must turn out the later."""
    readings = [np.asarray(reading) for reading in date_readings(column)]
    if readings:
        return max(readings, key=lambda times: times[:train_rows].max() <= times[train_rows:].min())
    numbers = read_numbers(column).values
    return numbers if np.isfinite(numbers).all() else None
