"""The sizes that a Parquet file's pages unpack to.

pyarrow reports only the footer's totals, yet allocates what each page's own header asks for. The
headers are structs in Thrift's compact encoding.
"""

from collections.abc import Iterator
from io import BytesIO

import pyarrow.parquet as pq

_UNPACKED_SIZE, _PACKED_SIZE = 2, 3
_BOOLEANS, _INT32, _INT64, _BINARY, _STRUCT = (1, 2), 5, 6, 8, 12


def page_sizes(content: bytes, chunk: pq.ColumnChunkMetaData) -> Iterator[int]:
    """Raises ValueError or IndexError where a header is damaged."""
    start = chunk.data_page_offset
    if chunk.has_dictionary_page and 0 < chunk.dictionary_page_offset < start:
        start = chunk.dictionary_page_offset
    stream = BytesIO(content)
    stream.seek(start)
    while (page_start := stream.tell()) < start + chunk.total_compressed_size:
        header = _struct(stream)
        sizes = header.get(_UNPACKED_SIZE, -1), header.get(_PACKED_SIZE, -1)
        if not all(0 <= size < 2**31 for size in sizes):
            raise ValueError("A page has no valid size.")
        yield stream.tell() - page_start + sizes[0]
        stream.seek(sizes[1], 1)


def _struct(stream: BytesIO) -> dict[int, int]:
    """A struct's 32-bit fields, by number."""
    integers = {}
    field = 0
    while marker := stream.read(1)[0]:
        step, kind = divmod(marker, 16)
        field = field + step if step else _signed(stream)
        if kind == _INT32 and 0 < field < 2**15:
            integers[field] = _signed(stream)
        elif kind == _INT64:
            _signed(stream)
        elif kind == _BINARY:
            stream.seek(_unsigned(stream), 1)
        elif kind == _STRUCT:
            _struct(stream)
        elif kind not in _BOOLEANS:
            raise ValueError("A page's header has a field of an unknown type.")
    return integers


def _unsigned(stream: BytesIO) -> int:
    number = 0
    for shift in range(0, 70, 7):
        byte = stream.read(1)[0]
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            return number
    raise ValueError("A number never ends.")


def _signed(stream: BytesIO) -> int:
    number = _unsigned(stream)
    return (number >> 1) ^ -(number & 1)
