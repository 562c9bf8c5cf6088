"""Parquet files. Their size is worked out before their values are spelt out."""

from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from grader.outcomes import InputError
from grader.tables.containers import opening
from grader.tables.parquet_pages import page_sizes
from grader.tables.table import Column, Table, TooLarge, check_width
from grader.wording import quote

_CELL_BYTES = 8


def read_parquet(content: bytes, limit: int) -> Table:
    with opening("a Parquet file"):
        metadata = pq.read_metadata(pa.BufferReader(content))
        _check_size(content, metadata, limit)
        schema = metadata.schema.to_arrow_schema()
        for field in schema:
            if pa.types.is_nested(field.type) or pa.types.is_fixed_size_binary(field.type):
                raise InputError(
                    f"The column {quote(field.name)} holds arrays, not single values. "
                    "Flatten it first, for example with .ravel()."
                )
        # As dictionaries, since one long text can be repeated in every row at no cost.
        table = pq.ParquetFile(pa.BufferReader(content), read_dictionary=schema.names).read()
        if sum(_text_size(chunk) for cells in table.columns for chunk in cells.chunks) > limit:
            raise TooLarge(limit)
        columns = [
            Column("" if name.startswith("__index_level_") else name.strip(), _as_text(cells))
            for name, cells in zip(table.column_names, table.columns, strict=True)
        ]
        columns.sort(key=lambda column: bool(column.name))
        return Table((*_range_index(schema, len(table)), *columns))


def _check_size(content: bytes, metadata: pq.FileMetaData, limit: int) -> None:
    check_width(metadata.num_columns)
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    chunks = [group.column(column) for group in groups for column in range(group.num_columns)]
    cells = sum(max(chunk.num_values, 0) for chunk in chunks)
    pages = accumulate(size for chunk in chunks for size in page_sizes(content, chunk))
    if cells * _CELL_BYTES > limit or any(total > limit for total in pages):
        raise TooLarge(limit)


def _text_size(chunk: pa.Array) -> int:
    if not pa.types.is_dictionary(chunk.type):
        return int(chunk.nbytes)
    lengths = pc.binary_length(chunk.dictionary.cast(pa.string()))
    return int(pc.sum(lengths.take(chunk.indices), min_count=0).as_py())


def _as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    text = cells.cast(pa.string()).fill_null("")
    # Reading does not check that what the file calls text is UTF-8.
    text.validate(full=True)
    if pa.types.is_timestamp(cells.type):
        return pc.replace_substring_regex(text, r"\.0+(Z?)$", r"\1")
    return text


def _range_index(schema: pa.Schema, rows: int) -> list[Column]:
    """pandas stores an evenly spaced index, which may be the ids, as a rule and not a column."""
    return [
        Column(
            str(index["name"] or ""),
            _as_text(pa.chunked_array([index["start"] + index["step"] * np.arange(rows)])),
        )
        for index in (schema.pandas_metadata or {}).get("index_columns", [])[:1]
        if isinstance(index, dict) and (index["name"] or (index["start"], index["step"]) != (0, 1))
    ]
