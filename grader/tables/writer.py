"""Tables as clean CSV: UTF-8, commas, and quotes only where a value needs them."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from grader.tables.table import Column, column_of

# The other separators too, so that the file is never taken for one that uses them.
_SPECIAL = '",;|\t\r\n'


def write_csv(columns: Sequence[Column]) -> bytes:
    header = ",".join(_quoted(column_of("", [column.name for column in columns]).cells).to_pylist())
    lines = pc.binary_join_element_wise(*(_quoted(column.cells) for column in columns), ",")
    blocks = (_joined(chunk, "\n") for chunk in lines.chunks if len(chunk))
    return b"\n".join([header.encode(), *blocks, b""])


def _joined(cells: pa.Array, separator: str) -> pa.Buffer:
    """Without making a Python string of each cell."""
    return pc.binary_join(pa.ListArray.from_arrays([0, len(cells)], cells), separator)[
        0
    ].as_buffer()


def _quoted(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    # Few columns need quotes, and one search of all their text is far faster than one a cell.
    texts = (_joined(chunk, "").to_pybytes() for chunk in cells.chunks)
    if not any(mark in text for text in texts for mark in _SPECIAL.encode()):
        return cells
    needed = pc.match_substring_regex(cells, f"[{_SPECIAL}]")
    escaped = pc.replace_substring(cells, '"', '""')
    return pc.if_else(needed, pc.binary_join_element_wise('"', escaped, '"', ""), cells)
