"""From a student's file to one prediction for each test row."""

import re
from contextlib import nullcontext, suppress
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from grader.matching.columns import choose_columns
from grader.matching.ids import UNKNOWN, is_unbroken
from grader.matching.order import FEW_ROWS
from grader.matching.published import Published
from grader.matching.rows import check_order, holds_most_ids, match_rows
from grader.outcomes import InputError
from grader.tables.numbers import exact_number, matches, ungrouped
from grader.tables.reader import read_lines, read_table
from grader.tables.table import Column, Table, column_of, name_key
from grader.tasks.cells import is_gap
from grader.tasks.task import Reading, naming_ids
from grader.wording import quote

_SAMPLED_LINES = 20
_MOSTLY_DISTINCT = 0.8


def read_predictions(raw: bytes, published: Published) -> Reading:
    """Predictions in the order of test.csv. Raises InputError."""
    try:
        table = _settle_header(
            read_table(raw, published.upload_limit, published.id_column), published
        )
        reading = _align(table, published)
    except InputError:
        if (lines := _as_one_column(raw, published)) is None:
            raise
        return _align(lines, published)
    _refuse_two_readings(table, published)
    return reading


def _align(table: Table, published: Published) -> Reading:
    rows = match_rows(table, published)
    columns, column_notes = choose_columns(table, rows, published)
    check_order(table, rows, published)
    with naming_ids(published.ids.column, rows.positions) if rows.spent else nullcontext():
        values, value_notes = published.answers.read(columns)
    if published.scale and len(columns) == 1:
        published.scale.refuse_thousands(columns[0], values)
    if rows.positions is not published.ids.in_order:
        aligned = np.empty_like(values)
        aligned[rows.positions] = values
        values = aligned
    return values, table.notes + rows.notes + column_notes + value_notes


def _settle_header(table: Table, published: Published) -> Table:
    """Give the first row back to the data where it is no header."""
    if table.find(published.id_column):
        return table
    numbered = table.names == tuple(map(str, range(len(table.columns))))
    named = table.find(published.target) or published.answers.class_columns(table.columns)
    if len(table) == len(published.ids) and (numbered or named):
        return table
    if table.names == ("0",) and not published.answers.accepts("0"):
        return table
    if not all(_starts_with_value(column, published) for column in table.columns):
        return table
    note = "The file has no header, so its first line was read as a prediction."
    return replace(table.without_header(), notes=(*table.notes, note))


def _starts_with_value(column: Column, published: Published) -> bool:
    cell = column.name
    return bool(cell) and (
        published.answers.accepts(cell)
        or exact_number(ungrouped(cell).replace(",", ".")) is not None
        or is_gap(cell)
        or pc.index(column.cells, cell).as_py() >= 0
        or published.ids.locate(column_of("", [cell]))[0] != UNKNOWN
    )


def _as_one_column(raw: bytes, published: Published) -> Table | None:
    """The file read without a separator, where its lines are values such as 21,5 or class a."""
    with suppress(InputError):
        if (table := read_lines(raw, published.upload_limit)) is None:
            return None
        table = _settle_header(table, published)
        column = table.columns[0]
        words = map(name_key, column.name.split())
        if re.search("[,;|\t]", column.name) or name_key(published.id_column) in words:
            return None
        lines = [column[row] for row in range(min(len(column), _SAMPLED_LINES))]
        starts = replace(column, cells=pc.replace_substring_regex(column.cells, r"[,\pZ].*", ""))
        # In 5 390, the 5 counts thousands if many lines share it. Otherwise it may be an id.
        shared = len(starts.distinct()[0]) < _MOSTLY_DISTINCT * len(starts)
        if shared or matches(starts.cells[:1], r"\.").any():
            lines = list(map(ungrouped, lines))
        fitting = sum(_is_whole_value(line, lines, published) for line in lines)
        if 2 * fitting > len(lines) and not _look_like_ids(starts, published):
            return table
    return None


def _look_like_ids(column: Column, published: Published) -> bool:
    """The test ids, or else numbers that leave none out, as wrong ids would."""
    return (len(column) > FEW_ROWS and is_unbroken(column)) or holds_most_ids(column, published)


def _is_whole_value(line: str, lines: list[str], published: Published) -> bool:
    return published.answers.accepts(line) or lines.count(line) > 1


def _refuse_two_readings(table: Table, published: Published) -> None:
    if len(table) > FEW_ROWS or any(table.names) or table.columns[0].separator != ",":
        return
    lines = [",".join(column[row] for column in table.columns) for row in range(len(table))]
    if all(map(published.answers.accepts, lines)):
        raise InputError(
            f"A line such as {quote(lines[0])} could be an id and a prediction, or one number "
            f"with a decimal comma. {published.layout}"
        )
