"""Small files that describe vast tables are refused before they fill the memory."""

import gzip
import io
import tracemalloc
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from grader.outcomes import InputError
from grader.tables.reader import read_table
from tests.grader.building import workbook, zipped

LIMIT = 2_000_000
ROWS = [["id", "target"], [0, 1]]


def parquet(column, **options):
    buffer = io.BytesIO()
    pq.write_table(pa.table({"x": column}), buffer, compression="zstd", **options)
    return buffer.getvalue()


def repeated_text():
    column = pa.DictionaryArray.from_arrays(np.zeros(50_000, dtype="int32"), ["x" * 100_000])
    return parquet(column, store_schema=False)


def understated_page():
    """One page that unpacks to 40 MB, in a file whose footer speaks of a few bytes."""
    raw = parquet(["x" * 40_000_000], write_statistics=False, use_dictionary=False)
    stated = pq.read_metadata(io.BytesIO(raw)).row_group(0).column(0).total_uncompressed_size
    varint = bytes((2 * stated >> shift) & 127 | 128 * (shift < 21) for shift in (0, 7, 14, 21))
    forged = raw.replace(varint, b"\x82\x80\x80\x00")
    assert pq.read_metadata(io.BytesIO(forged)).row_group(0).column(0).total_uncompressed_size == 1
    return forged


def shared_prefixes():
    encoding = {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}
    return parquet(["x" * 10_000] * 1_000, data_page_size=2**30, **encoding)


def edited_workbook(old, new):
    with zipfile.ZipFile(io.BytesIO(workbook(ROWS))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in part for part in parts.values())
    return zipped({name: part.replace(old, new) for name, part in parts.items()})


BOMBS = {
    "plain": (lambda: b"1\n" * LIMIT, "limit of 2 MB"),
    "gzip": (lambda: gzip.compress(bytes(10_000_000)) * 100, "limit of 2 MB"),
    "zip": (lambda: zipped({"a.csv": bytes(40_000_000)}), "limit of 2 MB"),
    "gzip in zip": (lambda: zipped({"a.gz": gzip.compress(bytes(9_000_000))}), "limit of 2 MB"),
    "bzip2 in zip": (lambda: zipped({"a.csv": b"1"}, zipfile.ZIP_BZIP2), "unusual compression"),
    "nested": (lambda: gzip.compress(gzip.compress(gzip.compress(b"1"))), "archive of archives"),
    "wide": (lambda: b"1," * 400_000, "5,000 columns"),
    "long value": (lambda: b"id,target\n0," + b"1" * 1_900_000, "row is longer"),
    "long late row": (lambda: b"id,y\n" + b"0,1\n" * 99 + b"1," * 900_000, "900,001 values"),
    "xlsx padding": (
        lambda: edited_workbook(b"<sheetData>", b"<sheetData>" + b" " * LIMIT),
        "2 MB",
    ),
    "xlsx far cell": (lambda: workbook(ROWS, cells={"XFD1048576": 1}), "limit"),
    "xlsx far row": (lambda: edited_workbook(b'<row r="2"', b'<row r="99999999999"'), "2 MB"),
    "xlsx sparse": (lambda: workbook([[1]] * 900, cells={"FAN900": 1}), "limit of 2 MB"),
    "parquet rows": (lambda: parquet(np.zeros(3_000_000, dtype="int8")), "limit of 2 MB"),
    "parquet page": (understated_page, "limit of 2 MB"),
    "parquet prefixes": (shared_prefixes, "plain CSV"),
    "parquet text": (repeated_text, "limit of 2 MB"),
}


@pytest.mark.parametrize("bomb", BOMBS)
def test_refused_in_bounded_memory(bomb):
    make, message = BOMBS[bomb]
    raw = make()
    arrow_peak = pa.default_memory_pool().max_memory()
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            read_table(raw, LIMIT)
        assert tracemalloc.get_traced_memory()[1] < 15 * LIMIT
    finally:
        tracemalloc.stop()
    assert pa.default_memory_pool().max_memory() - arrow_peak < 15 * LIMIT


def test_a_sheet_that_overstates_its_size_is_read():
    assert len(read_table(edited_workbook(b'ref="A1:B2"', b'ref="A1:XFD1048576"'), LIMIT)) == 1
