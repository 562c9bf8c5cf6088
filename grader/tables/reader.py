"""From a file's bytes to a table."""

import re

import numpy as np

from grader.outcomes import InputError
from grader.tables.containers import is_parquet, is_workbook, refuse_other_formats, unpack
from grader.tables.delimited import read_delimited
from grader.tables.parquet import read_parquet
from grader.tables.table import TABLE_LIMIT, Table, name_key
from grader.tables.workbook import read_workbook


def read_table(raw: bytes, limit: int = TABLE_LIMIT, id_column: str = "id") -> Table:
    """The first row below any title is the header. A row that names `id_column` is no title."""
    content = unpack(raw, limit)
    if is_parquet(content):
        table = read_parquet(content, limit)
    elif is_workbook(content):
        table = read_workbook(content, limit, id_column)
    else:
        refuse_other_formats(content)
        table = read_delimited(content, id_column)
    return _split_pasted_lines(_without_blanks(table), id_column)


def read_lines(raw: bytes, limit: int) -> Table | None:
    """A text file as one column, since a comma or a space may be part of a value."""
    content = unpack(raw, limit)
    if is_parquet(content) or is_workbook(content):
        return None
    refuse_other_formats(content)
    return _without_blanks(read_delimited(content, split=False))


def _split_pasted_lines(table: Table, id_column: str) -> Table:
    """A spreadsheet that expects another separator puts each whole line in one cell."""
    header = table.names[0]
    names = [name_key(name) for name in re.split("[,;]", header)]
    if len(table.columns) > 1 or len(names) == 1:
        return table
    # Two pieces could be a decimal comma, so they count only below a header that names the ids.
    pieces = len(re.split("[,;]", table.columns[0][0])) if len(table) else 0
    if name_key(id_column) not in names and not pieces >= len(names) > 2:
        return table
    text = "\n".join([header, *table.columns[0].cells.to_pylist()])
    split = _without_blanks(read_delimited(text.encode(), id_column))
    return Table(split.columns, (*table.notes, "Each line was in one cell, and was split."))


def _without_blanks(table: Table) -> Table:
    columns = [column for column in table.columns if column.name or not column.blanks().all()]
    if not columns:
        raise InputError("The file is empty. Check that it was saved before it was sent.")
    blank_rows = np.ones(len(table), dtype=bool)
    for column in columns:
        blank_rows &= column.blanks()
        if not blank_rows.any():
            return Table(tuple(columns), table.notes)
    filled = np.flatnonzero(~blank_rows)
    return Table(tuple(column.take(filled) for column in columns), table.notes)
