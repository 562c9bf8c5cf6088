"""The one form in which anything but printed text leaves a job.

A reply is two lengths, a JSON object, and the bytes of the arrays that the object describes.
`decode` reads what hostile code wrote, so it builds only plain values, of a bounded size.
"""

import json
import math
import re
import struct
import sys
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

Reply = dict[str, Any]

MAX_JSON = 4_000_000
MAX_ARRAYS = 128_000_000
_MAX_DEPTH = 32
_MAX_EMPTY_CELLS = 1_000_000

_LENGTHS = struct.Struct("<QQ")
_ARRAY = "\0array"
_PLAIN_DTYPE = re.compile(r"\|(b1|[iu]1)|<([iuf][248]|U[1-9][0-9]{0,6})")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class BadReply(Exception):
    pass


def storable(text: str) -> str:
    """PostgreSQL refuses NUL, and UTF-8 has no surrogates."""
    return _UNSTORABLE.sub("\ufffd", text)


def encode(reply: Reply) -> bytes:
    arrays = BytesIO()

    def describe(value: object) -> object:
        if isinstance(value, np.bool_ | np.integer | np.floating):
            return value.item()
        if isinstance(value, np.ndarray) and _PLAIN_DTYPE.fullmatch(value.dtype.str):
            arrays.write(value.tobytes())
            return {_ARRAY: [value.dtype.str, value.shape]}
        raise TypeError(f"A reply cannot hold {getattr(value, 'dtype', type(value))}.")

    text = json.dumps(reply, default=describe).encode()
    return _LENGTHS.pack(len(text), arrays.tell()) + text + arrays.getvalue()


def is_complete(received: bytearray) -> bool:
    if len(received) < _LENGTHS.size:
        return False
    text, arrays = _LENGTHS.unpack_from(received)
    if text > MAX_JSON or arrays > MAX_ARRAYS:
        raise BadReply("its reply was too large")
    return bool(len(received) >= _LENGTHS.size + text + arrays)


def decode(received: bytearray) -> Reply:
    stream = BytesIO(received)
    text, _ = _LENGTHS.unpack(stream.read(_LENGTHS.size))
    try:
        reply = _rebuild(json.loads(stream.read(text)), stream, _MAX_DEPTH)
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise BadReply("its reply could not be read") from error
    if not isinstance(reply, dict) or stream.read(1):
        raise BadReply("its reply could not be read")
    return reply


def _rebuild(value: object, arrays: BytesIO, depth: int) -> object:
    if depth < 0:
        raise ValueError("nested too deeply")
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, list):
        return [_rebuild(item, arrays, depth - 1) for item in value]
    if isinstance(value, dict):
        if _ARRAY in value:
            dtype, shape = value[_ARRAY]
            return _read_array(dtype, shape, arrays)
        return {storable(key): _rebuild(item, arrays, depth - 1) for key, item in value.items()}
    return value


def _read_array(dtype: str, shape: list[int], arrays: BytesIO) -> NDArray[Any]:
    if not _PLAIN_DTYPE.fullmatch(dtype):
        raise ValueError("not a plain type")
    if len(shape) > _MAX_DEPTH or not all(type(n) is int and 0 <= n <= MAX_ARRAYS for n in shape):
        raise ValueError("not a shape")
    # A billion rows of no columns take no bytes here, but would as a list.
    if 0 in shape and math.prod(n or 1 for n in shape) > _MAX_EMPTY_CELLS:
        raise ValueError("too many empty rows")
    data = arrays.read(math.prod(shape) * np.dtype(dtype).itemsize)
    array = np.frombuffer(data, dtype).copy()
    if array.dtype.kind == "b":
        array = array.view(np.uint8) != 0
    elif array.dtype.kind == "U":
        _make_storable(array.view(np.uint32).reshape(-1, array.itemsize // 4))
    return array.reshape(shape)


def _make_storable(codes: NDArray[np.uint32]) -> None:
    """`storable` for rows of code points, which NULs at the end only pad."""
    not_padding = np.logical_or.accumulate(codes[:, ::-1] != 0, axis=1)[:, ::-1]
    surrogate = (codes >= 0xD800) & (codes <= 0xDFFF)
    codes[((codes == 0) & not_padding) | surrogate | (codes > sys.maxunicode)] = 0xFFFD
