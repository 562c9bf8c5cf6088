"""Which test row each row of a student's table is about."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from grader.matching.ids import UNKNOWN, is_unbroken, whole_numbers
from grader.matching.order import FEW_ROWS
from grader.matching.published import Published
from grader.metrics.metric import Array
from grader.outcomes import InputError
from grader.tables.numbers import read_numbers
from grader.tables.table import Column, Table, name_key
from grader.wording import count, listing, quote

_BY_ORDER = "The file has no ids, so its rows were matched to those of test.csv by their order."
# A column that holds this share of the test ids was meant to hold them all.
_NEARLY_ALL = 0.9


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

    for column in _possible_ids(table, published):
        if rows := _by_other_name(column, published, is_first=column is table.columns[0]):
            return rows
    return _by_order(table, published)


def check_order(table: Table, rows: Rows, published: Published) -> None:
    """Refuse rows without named ids whose features say that they are other rows."""
    if rows.named or published.excerpt is None:
        return
    features = Table(tuple(filter(published.is_feature, table.columns)))
    if names := published.excerpt.contradictions(features, rows.positions):
        raise InputError(
            f"The file has no column {quote(published.id_column)}, and the values of "
            f"{listing(names)} show that its rows are not in the order of test.csv. Was the table "
            f"sorted or shuffled? {published.layout}"
        )


def _possible_ids(table: Table, published: Published) -> list[Column]:
    """The likeliest first. An index that merely counts the rows gives way to any other ids."""
    *leading, last = table.columns
    if len(table) > FEW_ROWS and len(leading) > 1:
        middle = [column for column in leading[2:] if _starts_with_id(column, published)]
        columns = sorted([*leading[:2], *middle, last], key=_counts_up)
    else:
        columns = [*sorted(leading[:2], key=_counts_up), last] if leading else []
    return [column for column in columns if not _is_data(column, published)]


def _starts_with_id(column: Column, published: Published) -> bool:
    return bool((published.ids.locate(column.head(FEW_ROWS)) != UNKNOWN).any())


def _is_data(column: Column, published: Published) -> bool:
    return published.is_feature(column) or column.key == name_key(published.target)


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
        if called_id or (not counts_up and holds_most_ids(column, published)):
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
    elif _labels_rows(first, table, published):
        if not _counts_up(first):
            raise InputError(
                "The first column holds neither the test ids nor row numbers that count up by one "
                f"(first: {first.examples(np.ones(len(first), dtype=bool))}), so the order of the "
                f"rows is in doubt. {published.layout}"
            )
        return Rows(published.ids.in_order, (first,), (_BY_ORDER,))
    return Rows(published.ids.in_order, (), (_BY_ORDER,))


def _labels_rows(first: Column, table: Table, published: Published) -> bool:
    """Whether the first of several columns is an index, or ids that are not the test's."""
    if not any(table.names):
        return _counts_up(first) or not _could_be_probabilities(first)
    numbered = len(table) > FEW_ROWS and not _is_data(first, published) and is_unbroken(first)
    return first.is_index or numbered


def _could_be_probabilities(column: Column) -> bool:
    with suppress(InputError):
        values = read_numbers(column).values
        return bool(((values >= 0) & (values <= 1)).all())
    return False


def _counts_up(column: Column) -> bool:
    numbers, whole = whole_numbers(column)
    return bool(whole.all() and (np.diff(numbers) == 1).all())


def _wrong_count(rows: int, published: Published) -> str:
    training = " This looks like the training set." if rows == published.train_rows else ""
    return f"The file has {count(rows, 'row')}, and test.csv has {len(published.ids):,}.{training} "
