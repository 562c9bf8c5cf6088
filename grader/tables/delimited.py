"""CSV and its relatives."""

import csv
import re
from collections import Counter
from io import StringIO
from itertools import islice

import charset_normalizer
import clevercsv
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from grader.outcomes import InputError
from grader.tables.header import TOP_ROWS, Row, filled, find_header, title_notes
from grader.tables.table import Column, Table, check_width
from grader.wording import count, megabytes, quote

_SEPARATORS = ",;\t| "
_NO_SEPARATOR = "\x1f"
_SNIFFED_LINES = 16
_SNIFFED_CHARACTERS = 4096
_LONGEST_ROW = 1_000_000
_EXCEL_SEPARATOR = re.compile(r'"?sep=([,;\t| ])"?[,;\t]*[\r\n]+', re.IGNORECASE)


def read_delimited(content: bytes, id_column: str = "", split: bool = True) -> Table:
    text, notes = _decode(content)
    if declared := _EXCEL_SEPARATOR.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _sniff(text) if split else _NO_SEPARATOR
    if separator == " " and '"' not in text:
        text = _unalign(text)

    top, ends = _top_rows(text, separator)
    if not any(map(filled, top)):
        return Table((), notes)
    header = find_header(top, id_column)
    names = _fit_names(top[header], top[header + 1 :], separator)
    body = text[ends[header] :].encode()
    columns = (
        Column(name.strip(), cells, separator)
        for name, cells in zip(names, _parse(body, separator, len(names)), strict=True)
    )
    return Table(tuple(columns), notes + title_notes(top[:header]))


def _decode(content: bytes) -> tuple[str, tuple[str, ...]]:
    match = charset_normalizer.from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"]
    ).best()
    if match is None or "\0" in str(match):
        raise InputError("The file is not text that can be read. Save it as CSV UTF-8.")
    # The end-of-file mark is what Windows' `copy` leaves behind.
    text = str(match).lstrip("\ufeff\r\n").removesuffix("\x1a")
    if match.encoding == "cp1252":
        return text, ("Read as Windows-1252 text. If letters look wrong, save it as CSV UTF-8.",)
    return text, ()


def _sniff(text: str) -> str:
    lines = [line.strip(" ") for line in text[:_SNIFFED_CHARACTERS].splitlines() if line.strip()]
    sample = "\n".join(lines[:_SNIFFED_LINES])
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=_SEPARATORS) if sample else None
    return str(dialect.delimiter) if dialect and dialect.delimiter else _NO_SEPARATOR


def _unalign(text: str) -> str:
    """One space between values, however they were lined up, and no `#` before numpy's header."""
    single = pc.replace_substring_regex(text.removeprefix("# "), "  +", " ").as_py()
    return str(single).replace("\n ", "\n").replace(" \n", "\n").replace(" \r", "\r").strip(" ")


def _top_rows(text: str, separator: str) -> tuple[list[Row], list[int]]:
    """The first rows, and where in the text each ends."""
    stream = StringIO(text[:_LONGEST_ROW], newline="")
    rows: list[Row] = []
    ends = []
    try:
        for row in islice(csv.reader(stream, delimiter=separator), TOP_ROWS):
            check_width(len(row))
            if stream.tell() < _LONGEST_ROW:
                rows.append(row)
                ends.append(stream.tell())
            elif not rows:
                raise _overlong_row()
    except csv.Error as error:
        raise _overlong_row() from error
    return rows, ends


def _fit_names(header: Row, below: list[Row], separator: str) -> list[str]:
    """A name for each value of a row, where the header is longer or shorter than the rows."""
    rows = [row for row in below if filled(row)]
    if not rows:
        return list(header)
    width = Counter(map(len, rows)).most_common(1)[0][0]
    used = max(filled(row)[-1] for row in (header, *rows)) + 1
    if used <= min(width, len(header)):
        return [*header, *[""] * width][:width]
    # R's write.table names no column for its row names. After commas, the extra value is more
    # likely to be the decimals of a number.
    if width == len(header) + 1 and separator != ",":
        return ["", *header]
    return list(header)


def _parse(body: bytes, separator: str, width: int) -> list[pa.ChunkedArray]:
    if not body or body.isspace():
        return [pa.chunked_array([], pa.string())] * width
    misfits = []

    def skip_if_blank(row: pyarrow.csv.InvalidRow) -> str:
        if not row.text.strip(_SEPARATORS):
            return "skip"
        misfits.append(row)
        return "error"

    names = [str(position) for position in range(width)]
    quoted = b'"' in body
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(body),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=_LONGEST_ROW),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=quoted, invalid_row_handler=skip_if_blank
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid as error:
        raise (_misfit(misfits[0]) if misfits else _overlong_row()) from error
    return list(table.columns)


def _misfit(row: pyarrow.csv.InvalidRow) -> InputError:
    return InputError(
        f"Row {row.number:,} below the header ({quote(row.text)}) has "
        f"{count(row.actual_columns, 'value')}, and the table has "
        f"{count(row.expected_columns, 'column')}. Give every row the same columns, and put "
        "quotes around a value that holds the separator, such as a decimal comma."
    )


def _overlong_row() -> InputError:
    return InputError(
        f"A row is longer than the limit of {megabytes(_LONGEST_ROW)}, or one of its values is "
        "far too long. Write one line for each row, and check for a quote that is never closed."
    )
