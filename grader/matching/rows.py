"""Which test row each row of a student's table is about."""

from dataclasses import dataclass

import numpy as np

from grader.matching.ids import whole_numbers
from grader.matching.published import Published
from grader.metrics.metric import Array
from grader.outcomes import InputError
from grader.tables.table import Column, Table, name_key
from grader.wording import count, quote

_BY_ORDER = "The file has no ids, so its rows were matched to those of test.csv by their order."
# A column that holds this share of the test ids was meant to hold them all.
_NEARLY_ALL = 0.9
# In so few rows, predictions can look like the ids by chance.
FEW_ROWS = 10


@dataclass(frozen=True)
class Rows:
    positions: Array
    """For each row of the file, its position among the test rows."""
    spent: tuple[Column, ...] = ()
    """The columns that told, which therefore hold no predictions."""
    notes: tuple[str, ...] = ()
    named: bool = False


def match_rows(table: Table, published: Published) -> Rows:
    if named := table.find(published.id_column):
        if any(not column.cells.equals(named[0].cells) for column in named[1:]):
            raise InputError(
                f"Two different columns are named {quote(named[0].name)}. {published.layout}"
            )
        return Rows(_by_id(named[0], published), tuple(named), named=True)

    known = published.features | {name_key(published.target)}
    *leading, last = table.columns
    # Ids stand at either end, or behind an index that merely counts the rows.
    for column in [*sorted(leading[:2], key=_counts_up), last] if leading else []:
        if column.key not in known and (
            rows := _by_other_name(column, published, is_first=column is leading[0])
        ):
            return rows
    return _by_order(table, published)


def holds_most_ids(column: Column, published: Published) -> bool:
    ids = published.ids
    return bool(ids.found(ids.locate(column)).sum() >= _NEARLY_ALL * max(len(ids), len(column)))


def _by_id(column: Column, published: Published) -> Array:
    ids = published.ids
    positions = ids.locate(column)
    if ids.are_all(positions):
        return positions
    sizes = "" if len(column) == len(ids) else _wrong_count(len(column), published)
    raise InputError(
        f"{sizes}{ids.faults(column, positions)} Predict every row of test.csv once, under its id."
    )


def _by_other_name(column: Column, published: Published, is_first: bool) -> Rows | None:
    ids = published.ids
    positions = ids.locate(column)
    counts_up = _counts_up(column)
    called_id = column.key == "id" or (is_first and column.key.endswith("id"))
    if not ids.are_all(positions):
        if called_id or (is_first and not counts_up and holds_most_ids(column, published)):
            _by_id(column, published)
        return None
    name = f"The column {quote(column.name)}" if column.name else "An unnamed column"
    if counts_up and not called_id and (positions != ids.in_order).any():
        raise InputError(
            f"{name} counts up by one. It could hold the ids, or just number the rows in the "
            f"order of test.csv, and the two readings differ. {published.layout}"
        )
    return Rows(positions, (column,), (f"{name} holds the test ids, so rows were matched by it.",))


def _by_order(table: Table, published: Published) -> Rows:
    if len(table) != len(published.ids):
        sizes = _wrong_count(len(table), published)
        raise InputError(f"{sizes}Predict every row of test.csv, each on a line of its own.")
    first = table.columns[0]
    if len(table.columns) == 1:
        if len(table) > FEW_ROWS and published.ids.are_all(published.ids.locate(first)):
            return Rows(published.ids.in_order, (first,))
    elif first.is_index or (len(table) > FEW_ROWS and _counts_up(first)):
        if not _counts_up(first):
            raise InputError(
                "The first column holds neither the test ids nor row numbers that count up by one "
                f"(first: {first.examples(np.ones(len(first), dtype=bool))}), so the order of the "
                f"rows is in doubt. {published.layout}"
            )
        return Rows(published.ids.in_order, (first,), (_BY_ORDER,))
    return Rows(published.ids.in_order, (), (_BY_ORDER,))


def _counts_up(column: Column) -> bool:
    numbers, whole = whole_numbers(column)
    return bool(whole.all() and (np.diff(numbers) == 1).all())


def _wrong_count(rows: int, published: Published) -> str:
    training = " This looks like the training set." if rows == published.train_rows else ""
    return f"The file has {count(rows, 'row')}, and test.csv has {len(published.ids):,}.{training} "
