"""Excel workbooks, streamed row by row: a small file can describe a vast sheet."""

from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from io import BytesIO
from itertools import zip_longest
from typing import Any

from grader.outcomes import InputError
from grader.tables.containers import open_zip, opening
from grader.tables.header import TOP_ROWS, Row, filled, find_header, title_notes
from grader.tables.table import Table, TooLarge, check_width, column_of, name_key
from grader.wording import quote

# What a cell and a row cost in memory, even empty ones.
_CELL_BYTES = 8
_ROW_BYTES = 64


def read_workbook(content: bytes, limit: int, id_column: str) -> Table:
    # Imported late, since few files need it and it takes a tenth of a second.
    import openpyxl

    if sum(member.file_size for member in open_zip(content).infolist()) > limit:
        raise TooLarge(limit)
    with (
        opening("an Excel workbook"),
        closing(openpyxl.load_workbook(BytesIO(content), read_only=True, data_only=True)) as book,
    ):
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        name, rows = _choose_sheet(sheets, limit, id_column)

    header = find_header(rows[:TOP_ROWS], id_column)
    notes = title_notes(rows[:header])
    if len(sheets) > 1:
        notes += (f"The workbook has several sheets. Read {quote(name)}.",)
    body = [row for row in rows[header:] if row]
    if len(body) * max(map(len, body)) * _CELL_BYTES > limit:
        raise TooLarge(limit)
    columns = (column_of(cells[0].strip(), cells[1:]) for cells in zip_longest(*body, fillvalue=""))
    return Table(tuple(columns), notes)


def _choose_sheet(sheets: list[Any], limit: int, id_column: str) -> tuple[str, list[Row]]:
    """The first sheet whose header names the ids, or else the first that holds anything."""
    found = []
    budget = limit
    for sheet in sheets:
        rows: list[Row] = []
        for size, row in _rows(sheet):
            budget -= size
            if budget < 0:
                raise TooLarge(limit)
            if row or (rows and rows[-1]):
                rows.append(row)
        if rows:
            found.append((sheet.title, rows))
            header = rows[find_header(rows[:TOP_ROWS], id_column)]
            if name_key(id_column) in map(name_key, header):
                return found[-1]
    if not found:
        raise InputError("The workbook is empty. Check that it was saved before it was sent.")
    return found[0]


def _rows(sheet: Any) -> Iterator[tuple[int, Row]]:
    """Each row up to its last filled cell, with what it costs."""
    # The size that a sheet states is often wrong, and rows would be cut or padded to it.
    sheet.reset_dimensions()
    for values in sheet.iter_rows(values_only=True):
        check_width(len(values))
        row = [_as_text(value) for value in values]
        size = _ROW_BYTES + _CELL_BYTES * len(row) + sum(map(len, row))
        yield size, row[: max(filled(row), default=-1) + 1]


def _as_text(value: object) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)
