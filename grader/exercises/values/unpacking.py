"""From bytes that hostile code may have written to a plain value, in bounded time and memory."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from grader.sandbox import replies
from grader.wording import megabytes

LARGEST = 8_000_000
MOST_ITEMS = 200_000
TOO_LARGE = f"a value that is too large (over {megabytes(LARGEST)}, or {MOST_ITEMS:,} loose items)"
COLUMN_TYPES = frozenset(
    {"str", "string", "boolean", "Float32", "Float64"}
    | {f"{sign}Int{bits}" for sign in ("", "U") for bits in (8, 16, 32, 64)}
)

# Counted as items, by how long each takes to build.
_COSTS = {"moment": 5, "times": 10, "objects": 5, "frame": 100, "series": 100}
_PANDAS_COST = 50
_COLUMN_COST = 20
_MOST_ROWS = 1_000_000
_MOST_EQUAL_HASHES = 100

_TIME_TYPE = re.compile(r"<(?:M8\[([YM])\]|[Mm]8\[(\w+)\])")
_SECONDS = {"Y": 3.2e7, "M": 2.7e6, "W": 604_800, "D": 86_400, "h": 3600, "m": 60, "s": 1}
_SECONDS |= {"ms": 1e-3, "us": 1e-6, "ns": 1e-9}
_FURTHEST_SECONDS = 6e10  # from 1970, which stays within the years that Python can write


class BadValue(Exception):
    """Its text is a phrase, such as "a value of type Ridge"."""


def unpack(packed: bytes) -> Any:
    """Each call gives a new copy. Raises BadValue."""
    received = bytearray(packed[: LARGEST + 1])
    try:
        if len(received) > LARGEST or not replies.is_complete(received):
            raise BadValue(TOO_LARGE)
    except replies.BadReply:
        raise BadValue(TOO_LARGE) from None
    try:
        return _Builder().build(replies.decode(received)["value"])
    except BadValue, MemoryError:
        raise
    except Exception as error:  # pandas has many ways to refuse parts that do not fit together
        raise BadValue("a value that could not be read") from error


class _Builder:
    def __init__(self) -> None:
        self._left = MOST_ITEMS

    def build(self, node: object) -> Any:
        self._spend(1)
        if isinstance(node, dict):
            raise TypeError("not a value")
        if not isinstance(node, list):
            return node
        kind, *parts = node
        self._spend(_COSTS.get(_text(kind), 0))
        match kind, parts:
            case "list", _:
                return self._each(parts)
            case "tuple", _:
                return tuple(self._each(parts))
            case "set", _:
                return set(_keys(self._each(parts)))
            case "dict", _:
                keys, values = _keys(self._each(parts[::2])), self._each(parts[1::2])
                return dict(zip(keys, values, strict=True))
            case "NA" | "NaT", []:
                return pd.NA if kind == "NA" else pd.NaT
            case "date", [text]:
                return dt.date.fromisoformat(text)
            case "moment", [dtype, int(ticks), zone]:
                value = _times(dtype, np.array([ticks], np.int64))[0]
                if isinstance(value, np.timedelta64):
                    return pd.Timedelta(value)
                return _in_zone(pd.Timestamp(value), zone)
            case "times", [dtype, np.ndarray() as ticks]:
                return _times(dtype, ticks)
            case "objects", [list(shape), *items]:
                return np.fromiter(self._each(items), object, len(items)).reshape(shape)
            case "series", [index, name, column]:
                cells = self._column(column)
                return pd.Series(cells, self._index(index), cells.dtype, self.build(name))
            case "frame", [index, names, *columns]:
                return self._frame(self._index(index), self._index(names), columns)
        return self._index(node)

    def _frame(self, index: pd.Index, names: pd.Index, columns: list[object]) -> pd.DataFrame:
        self._spend(_COLUMN_COST * len(columns))
        # Only a Series keeps pandas from guessing a better type for a column of objects.
        typed = [
            pd.Series(cells, index, object) if cells.dtype == object else cells
            for cells in map(self._column, columns)
        ]
        return pd.DataFrame(dict(enumerate(typed)), index).set_axis(names, axis="columns")

    def _index(self, node: object) -> pd.Index:
        self._spend(_PANDAS_COST)
        match node:
            case ["range", name, int(start), int(stop), int(step)]:
                if (
                    len(range(start, stop, step)) > _MOST_ROWS
                    or abs(start) + abs(stop) + abs(step) > 2**60
                ):
                    raise BadValue(TOO_LARGE)
                return pd.RangeIndex(start, stop, step, name=self.build(name))
            case ["index", name, column, bool(is_regular)]:
                labels = self._column(column)
                if labels.dtype == object:
                    _keys(labels)
                if is_regular:
                    times = pd.TimedeltaIndex if labels.dtype.kind == "m" else pd.DatetimeIndex
                    return times(_regular(labels), freq="infer", name=self.build(name))
                return pd.Index(labels, labels.dtype, name=self.build(name), tupleize_cols=False)
            case ["levels", *parts]:
                levels = [self._hashed_index(part) for part in parts]
                return pd.MultiIndex.from_arrays(levels)
        raise TypeError("not a value")

    def _hashed_index(self, node: object) -> pd.Index:
        """pandas puts it in a table, where labels chosen to collide take the square of the time."""
        index = self._index(node)
        if index.nlevels > 1:
            raise TypeError("not a level")
        self._spend(len(index) ** 2 // 2_000)
        return index

    def _column(self, node: object) -> Any:
        match node:
            case ["typed", str(dtype), *items] if dtype in COLUMN_TYPES:
                self._spend(_PANDAS_COST + len(items))
                if not all(item is None or isinstance(item, str | int | float) for item in items):
                    raise TypeError("not cells")
                return pd.array(items, dtype)  # type: ignore[call-overload]
            case ["categories", categories, np.ndarray(ndim=1) as codes, bool(ordered)]:
                return pd.Categorical.from_codes(codes, self._hashed_index(categories), ordered)
            case ["zoned", universal, zone]:
                self._spend(_PANDAS_COST)
                return _in_zone(pd.DatetimeIndex(_only(self._column(universal), "M")), zone).array
        cells = self.build(node)
        if not isinstance(cells, np.ndarray) or cells.ndim != 1:
            raise TypeError("not a column")
        if len(cells) > _MOST_ROWS:
            raise BadValue(TOO_LARGE)
        return _only(cells, "biufMmO")

    def _each(self, nodes: Sequence[object]) -> list[Any]:
        return [self.build(node) for node in nodes]

    def _spend(self, items: int) -> None:
        self._left -= items
        if self._left < 0:
            raise BadValue(TOO_LARGE)


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError("not text")
    return value


def _only(cells: Any, kinds: str) -> Any:
    if cells.dtype.kind not in kinds:
        raise TypeError("the wrong kind of cells")
    return cells


def _regular(times: Any) -> Any:
    """To find a frequency, pandas puts the steps in a table. A calendar has few kinds of step."""
    steps = np.sort(np.diff(pd.Index(_only(times, "Mm")).asi8))
    if np.count_nonzero(np.diff(steps)) > _MOST_EQUAL_HASHES:
        raise ValueError("not regular")
    return times


def _keys[Keys: Sequence[Any]](keys: Keys) -> Keys:
    """Keys that were chosen for their equal hashes would take minutes to put in a table."""
    if max(Counter(map(hash, keys)).values(), default=0) > _MOST_EQUAL_HASHES:
        # An index may repeat a label, which costs nothing.
        firsts: dict[int, Any] = {}
        others = ((firsts.setdefault(hash(key), key), key) for key in keys)
        if sum(first is not key and first != key for first, key in others) > _MOST_EQUAL_HASHES:
            raise ValueError("too many equal hashes")
    return keys


def _times(dtype: str, ticks: NDArray[Any]) -> NDArray[Any]:
    found = _TIME_TYPE.fullmatch(dtype)
    if not found or ticks.dtype != np.int64:
        raise TypeError("not times")
    known = ticks[ticks != np.iinfo(np.int64).min]
    if np.abs(known).max(initial=0) * float(_SECONDS[found[1] or found[2]]) > _FURTHEST_SECONDS:
        raise BadValue("a time that is out of range")
    return ticks.view(dtype)


def _in_zone(universal: Any, zone: object) -> Any:
    match zone:
        case None:
            return universal
        case float(seconds):
            return universal.tz_localize(dt.UTC).tz_convert(dt.timezone(dt.timedelta(0, seconds)))
    # pandas would also take the path of any file for a zone's name. ZoneInfo does not.
    return universal.tz_localize(dt.UTC).tz_convert(ZoneInfo(_text(zone)))
