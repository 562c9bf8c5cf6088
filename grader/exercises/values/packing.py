"""A value as bytes, in the form of a sandbox's reply. Exercises are stored in it for good.

Whatever JSON has no word for is a list that starts with its kind. `unpacking` is the way back.
"""

import datetime as dt
from collections.abc import ItemsView, KeysView, Mapping, ValuesView
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from grader.exercises.values.unpacking import COLUMN_TYPES, MOST_ITEMS, TOO_LARGE, BadValue, unpack
from grader.sandbox import replies
from grader.wording import shorten

_DEEPEST = 20


def pack(value: object) -> bytes:
    """Raises BadValue. What it returns may still be too large to unpack."""
    try:
        return replies.encode({"value": _describe(value, _DEEPEST)})
    except ValueError, OverflowError:
        raise BadValue("a number or a time that is out of range") from None


def pack_checked(value: object) -> bytes:
    packed = pack(value)
    unpack(packed)
    return packed


def _describe(value: Any, depth: int) -> object:
    if depth < 0:
        raise BadValue(f"a value that is nested more than {_DEEPEST} deep")
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if value is pd.NA or value is pd.NaT:
        return ["NA" if value is pd.NA else "NaT"]
    match value:
        case np.datetime64() | dt.datetime():
            return _moment(pd.Timestamp(value))
        case np.timedelta64() | dt.timedelta():
            return _moment(pd.Timedelta(value))
        case dt.date():
            return ["date", value.isoformat()]
        case np.bool_() | np.integer():
            return value.item()
        case Real() | Decimal():
            return float(value)
        case np.ma.MaskedArray():
            return _array(value.astype(float).filled(np.nan), depth)
        case np.ndarray():
            return _array(np.asarray(value), depth)
        case pd.DataFrame():
            columns = [_column(column, depth) for _, column in value.items()]
            return ["frame", _index(value.index, depth), _index(value.columns, depth), *columns]
        case pd.Series():
            name = _describe(value.name, depth - 1)
            return ["series", _index(value.index, depth), name, _column(value, depth)]
        case pd.Index():
            return _index(value, depth)
        case pd.api.extensions.ExtensionArray():
            return _describe(pd.Series(value), depth)
        case Mapping():
            return ["dict", *_each([part for pair in value.items() for part in pair], depth)]
        case tuple():
            return ["tuple", *_each(value, depth)]
        case list() | range() | KeysView() | ValuesView() | ItemsView():
            return ["list", *_each(value, depth)]
        case set() | frozenset():
            return ["set", *_each(value, depth)]
    raise BadValue(f"a value of type {shorten(type(value).__name__)}")


def _each(items: Any, depth: int) -> list[object]:
    if len(items) > MOST_ITEMS:
        raise BadValue(TOO_LARGE)
    return [_describe(item, depth - 1) for item in items]


def _moment(value: pd.Timestamp | pd.Timedelta) -> object:
    if pd.isna(value):
        return ["NaT"]
    ticks = value.to_numpy()
    return [
        "moment",
        ticks.dtype.str,
        int(ticks.astype(np.int64)),
        _zone(getattr(value, "tz", None)),
    ]


def _zone(zone: dt.tzinfo | None) -> str | float | None:
    """By its name, or else by its seconds ahead of UTC."""
    if zone is None:
        return None
    if name := getattr(zone, "key", None):
        return str(name)
    if (offset := zone.utcoffset(None)) is None:
        raise BadValue("a time zone that does not come from zoneinfo")
    return offset.total_seconds()


def _array(array: NDArray[Any], depth: int) -> object:
    kind = array.dtype.kind
    if kind in "OT":
        return ["objects", array.shape, *_each(array.ravel(), depth)]
    if kind not in "biufUMm":
        raise BadValue(f"an array of type {shorten(str(array.dtype))}")
    is_long = kind == "f" and array.itemsize > 8
    array = array.astype(float if is_long else array.dtype.newbyteorder("<"), copy=False)
    return ["times", array.dtype.str, array.view(np.int64)] if kind in "Mm" else array


def _column(values: pd.Series | pd.Index, depth: int) -> object:
    dtype = values.dtype
    if isinstance(dtype, np.dtype):
        return _array(values.to_numpy(), depth - 1)
    if isinstance(dtype, pd.CategoricalDtype):
        codes = pd.Categorical(values).codes
        return ["categories", _index(dtype.categories, depth - 1), codes, bool(dtype.ordered)]
    if isinstance(dtype, pd.DatetimeTZDtype):
        universal = pd.DatetimeIndex(values).tz_convert(None).to_numpy()
        return ["zoned", _array(universal, depth), _zone(dtype.tz)]
    if dtype.name in COLUMN_TYPES:
        cells = np.where(values.isna(), np.array(None), values.to_numpy(object))
        return ["typed", dtype.name, *_each(cells, depth - 1)]
    raise BadValue(f"a column of type {shorten(dtype.name)}")


def _index(index: pd.Index, depth: int) -> object:
    if isinstance(index, pd.MultiIndex):
        levels = map(index.get_level_values, range(index.nlevels))
        return ["levels", *(_index(level, depth - 2) for level in levels)]
    name = _describe(index.name, depth - 2)
    if isinstance(index, pd.RangeIndex):
        return ["range", name, index.start, index.stop, index.step]
    return ["index", name, _column(index, depth - 1), getattr(index, "freq", None) is not None]
