"""CSV and its relatives."""

import csv
import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import charset_normalizer
import clevercsv
import pyarrow as pa
import pyarrow.csv

from grader.outcomes import InputError
from grader.tables.header import TOP_ROWS, Row, filled, find_header, title_notes
from grader.tables.table import Column, Table, check_width
from grader.wording import count, megabytes, quote

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SEPARATORS = ",;\t| "
_NO_SEPARATOR = "\x1f"
_SNIFFED_LINES = 16
_SNIFFED_BYTES = 4096
_LONGEST_ROW = 1_000_000
_LINE_BREAK = re.compile(rb"\r\n?|\n")
_EXCEL_SEPARATOR = re.compile(rb'"?sep=([,;\t| ])"?[,;\t]*[\r\n]+', re.IGNORECASE)


def read_delimited(content: bytes, id_column: str = "", split: bool = True) -> Table:
    text, notes = _as_utf8(content)
    if declared := _EXCEL_SEPARATOR.match(text):
        separator, text = declared[1].decode(), text[declared.end() :]
    else:
        separator = _sniff(text, id_column) if split else _NO_SEPARATOR
    if separator == " " and b'"' not in text:
        text = _unalign(text)

    top, ends = _top_rows(text, separator)
    if not any(map(filled, top)):
        return Table((), notes)
    header = find_header(top, id_column)
    names = _fit_names(top[header], top[header + 1 :], separator)
    body = _parse(text, ends[header], separator, len(names))
    columns = (Column(n.strip(), cells, separator) for n, cells in zip(names, body, strict=True))
    return Table(tuple(columns), notes + title_notes(top[:header]))


def _as_utf8(content: bytes) -> tuple[bytes, tuple[str, ...]]:
    match = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS).best()
    if match is None or "\0" in str(match):
        raise InputError("The file is not text that can be read. Save it as CSV UTF-8.")
    text = content if match.encoding == "utf_8" else str(match).encode()
    # The end-of-file mark is what Windows' `copy` leaves behind.
    text = text.removeprefix(BOM_UTF8).lstrip(b"\r\n").removesuffix(b"\x1a")
    if match.encoding == "cp1252":
        return text, ("Read as Windows-1252 text. If letters look wrong, save it as CSV UTF-8.",)
    return text, ()


def _sniff(text: bytes, id_column: str) -> str:
    start = text[:_SNIFFED_BYTES].decode(errors="ignore")
    lines = [line.strip(" ") for line in start.splitlines() if line.strip()][:_SNIFFED_LINES]
    # A forecast's test file may hold nothing but its ids, such as 2024-05-01 10:00.
    if not lines or lines[0] == id_column:
        return _NO_SEPARATOR
    # Prose is full of spaces and punctuation, so a header that names the ids narrows the choice.
    beside_ids = re.match(rf'[ ",;]*{re.escape(id_column)}[ "]*([,;\t|])', lines[0])
    offered = beside_ids[1] if id_column and beside_ids else _SEPARATORS
    dialect = clevercsv.Sniffer().sniff("\n".join(lines), delimiters=offered)
    return str(dialect.delimiter) if dialect and dialect.delimiter else _NO_SEPARATOR


def _unalign(text: bytes) -> bytes:
    """One space between values, however they were lined up, and no `#` before numpy's header."""
    single = re.sub(b"  +", b" ", text.removeprefix(b"# ")).strip(b" ")
    return single.replace(b"\n ", b"\n").replace(b" \n", b"\n").replace(b" \r", b"\r")


def _top_rows(text: bytes, separator: str) -> tuple[list[Row], list[int]]:
    """The first rows, and at which byte each ends."""
    end = 0

    def lines() -> Iterator[str]:
        nonlocal end
        while end < min(len(text), _LONGEST_ROW):
            start, line_break = end, _LINE_BREAK.search(text, end, end + _LONGEST_ROW)
            end = line_break.end() if line_break else len(text)
            if end - start > _LONGEST_ROW:
                raise _overlong_row()
            yield text[start:end].decode()

    rows: list[Row] = []
    ends = []
    try:
        for row in islice(csv.reader(lines(), delimiter=separator), TOP_ROWS):
            check_width(len(row))
            rows.append(row)
            ends.append(end)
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


def _parse(text: bytes, start: int, separator: str, width: int) -> list[pa.ChunkedArray]:
    if not re.compile(rb"\S").search(text, start):
        return [pa.chunked_array([], pa.string())] * width
    misfits = []

    def skip_if_blank(row: pyarrow.csv.InvalidRow) -> str:
        if not row.text.strip(_SEPARATORS):
            return "skip"
        misfits.append(row)
        return "error"

    names = [str(position) for position in range(width)]
    quoted = b'"' in text
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(text).slice(start),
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
    last_value = table.columns[-1][-1].as_py() if len(table) else ""
    if "\n" in last_value and b'"' not in text[-_LONGEST_ROW:].rstrip().rpartition(b"\n")[2]:
        raise InputError(
            f"Row {len(table):,} below the header opens a quote that is never closed. Close it."
        )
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
