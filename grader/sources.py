"""An instructor's three tables, with their ids, target and usage found."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from grader.metrics.metric import Array
from grader.outcomes import InputError
from grader.tables.numbers import exact_number, with_marks_of
from grader.tables.reader import read_table
from grader.tables.table import Column, Table
from grader.wording import blaming, count, listing, quote

SOLUTION, TRAIN, TEST = "The solution file", "The training file", "The test file"
USAGES = ("Public", "Private", "Ignored")
PUBLIC, PRIVATE = 0, 1

_LAYOUT = "Give it a header and these columns: the ids, the target and, if wanted, Usage."


@dataclass(frozen=True)
class Sources:
    ids: Column
    target: Column
    usage: Array
    """Each solution row's position in USAGES."""
    train: Table | None
    """Here and in the test table, a column that is the target has exactly the target's name."""
    test: Table | None
    notes: tuple[str, ...]


def read_sources(
    solution: bytes, train: bytes | None, test: bytes | None, supervised: bool
) -> Sources:
    with blaming(SOLUTION):
        table = without_remarks(read_source(solution))
        usage_column = find_usage(table.columns)
        ids, target = _ids_and_target(table, usage_column)
        usage = _usage(usage_column, len(table))
    with blaming(TRAIN):
        train_table = None if train is None else read_source(train, ids.name)
    with blaming(TEST):
        test_table = None if test is None else read_source(test, ids.name)
    tables = {TRAIN: train_table, TEST: test_table, SOLUTION: table}
    notes = (f"{file}: {note}" for file, read in tables.items() if read for note in read.notes)

    features = _certain_features(train_table, test_table, target.name, supervised)
    train_table = train_table and _respelt(train_table, target, features)
    test_table = test_table and _respelt(test_table, target, features)
    everywhere = [target, *(c for t in (train_table, test_table) if t for c in t.columns)]

    def with_shared_marks(column: Column) -> Column:
        twins = [c for c in everywhere if c.name == column.name and c is not column]
        return with_marks_of(column, twins)

    def settled(table: Table | None) -> Table | None:
        return table and replace(table, columns=tuple(map(with_shared_marks, table.columns)))

    return Sources(
        ids,
        with_shared_marks(target),
        usage,
        settled(train_table),
        settled(test_table),
        tuple(notes),
    )


def usage_codes(column: Column) -> pa.ChunkedArray:
    """Each cell's position in USAGES, or null."""
    known = pa.array([usage.lower() for usage in USAGES])
    return pc.index_in(pc.utf8_lower(column.trimmed()), value_set=known)


def required_column(table: Table, name: str) -> Column:
    if not (found := table.find(name)):
        raise InputError(
            f"There is no column {quote(name)}, which the solution has. Its columns are "
            f"{listing(table.names)}. Use the same names in all files."
        )
    return found[0]


def read_source(raw: bytes, id_column: str | None = None) -> Table:
    """Without `id_column` this is the solution, whose ids may have any name."""
    name = id_column or "id"
    table = read_table(raw, id_column=name)
    if not len(table):
        raise InputError("There are no rows below the header. Check that this is the right file.")
    first, *others = table.columns
    if not first.is_index or first.key == "index":
        return table
    usage = None if id_column else find_usage(others)
    has_ids = table.find(name) if id_column else sum(c is not usage for c in others) > 1
    if has_ids:
        return Table(tuple(others), (*table.notes, "Left out the unnamed first column."))
    note = f"Took the unnamed first column as {quote(name)}."
    return Table((replace(first, name=name), *others), (*table.notes, note))


def without_remarks(table: Table) -> Table:
    """Whatever follows the ids, the target and Usage."""
    if len(table.columns) <= 3 or table.columns[2].key != "usage":
        return table
    return Table(table.columns[:3], (*table.notes, f"Left out {listing(table.names[3:])}."))


def _certain_features(
    train: Table | None, test: Table | None, target: str, supervised: bool
) -> set[str]:
    """Names that are not the target's in another spelling, even `Y` beside `y`."""
    if train is None:
        return set()
    if supervised:
        return set(train.names) - {column.name for column in train.find(target)}
    return set(train.names) & set(test.names if test else ())


def _respelt(table: Table, target: Column, features: set[str]) -> Table:
    columns = (
        replace(c, name=target.name)
        if c.key and c.key == target.key and c.name not in features
        else c
        for c in table.columns
    )
    return replace(table, columns=tuple(columns))


def find_usage(columns: Sequence[Column]) -> Column | None:
    """The target may be called usage too, so the values decide, and then the layout."""
    named = [column for column in reversed(columns) if column.key == "usage"]
    for column in named:
        if usage_codes(column.head(1))[0].is_valid:
            return column
    return named[0] if named and len(columns) > 2 else None


def _ids_and_target(table: Table, usage: Column | None) -> tuple[Column, Column]:
    columns = [column for column in table.columns if column is not usage]
    if exact_number(table.names[0]) is not None:
        raise InputError(f"The first line holds values, not names. {_LAYOUT}")
    if len(columns) != 2:
        raise InputError(f"Its columns are {listing(table.names)}. {_LAYOUT}")
    ids, target = sorted(columns, key=lambda column: column.key != "id")
    if not target.name or ids.name == target.name:
        raise InputError(f"The target's column needs a name of its own. {_LAYOUT}")
    return ids, target


def _usage(column: Column | None, rows: int) -> Array:
    if column is None:
        return np.full(rows, PUBLIC, dtype=np.int8)
    usage = usage_codes(column)
    if usage.null_count:
        raise InputError(
            f"Usage has {count(usage.null_count, 'other value')} (first: "
            f"{column.examples(usage.is_null().to_numpy())}). Use only {listing(USAGES)}."
        )
    if PUBLIC not in (codes := usage.to_numpy().astype(np.int8)):
        raise InputError("No row is public. Set Usage to Public for some of them.")
    return np.asarray(codes)
