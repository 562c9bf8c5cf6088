"""Tables as clean CSV: UTF-8, commas, and quotes only where a value needs them."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from grader.tables.table import Column


def write_csv(columns: Sequence[Column]) -> bytes:
    header = ",".join(_quoted(pa.array([column.name for column in columns])).to_pylist())
    lines = pc.binary_join_element_wise(*(_quoted(column.cells) for column in columns), ",")
    return b"\n".join([header.encode(), *(_joined(chunk) for chunk in lines.chunks if chunk), b""])


def _joined(lines: pa.Array) -> pa.Buffer:
    """Without making a Python string of each line."""
    return pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")[0].as_buffer()


def _quoted(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    # The other separators too, so that the file is never taken for one that uses them.
    needed = pc.match_substring_regex(cells, '[",;|\t\r\n]')
    if not pc.any(needed).as_py():
        return cells
    escaped = pc.replace_substring(cells, '"', '""')
    return pc.if_else(needed, pc.binary_join_element_wise('"', escaped, '"', ""), cells)
