"""A value as text: Python's source where it is small, and a summary where it is not."""

import datetime as dt
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from grader.exercises.values.items import is_labelled, plain
from grader.usercode.replies import safe_text
from grader.wording import count

LONGEST = 1_500
_WHOLE = {"room": 150, "width": 150}
_SUMMARY = {"room": 50, "width": 6}
_BRIEF = {"room": 6, "width": 4}
_LONGEST_BRIEF = 80
_LONGEST_TEXT = 200
_DEEPEST = 8
_INFERRED = ("bool", "int64", "float64", "str")


def as_source(value: object) -> str | None:
    """An expression that may use `np` and `pd`, or None if it would be too long."""
    writer = _Writer(**_WHOLE)
    text = writer.write(value)
    return text if writer.is_whole and len(text) <= LONGEST else None


def shown(value: object) -> str:
    return as_source(value) or safe_text(_Writer(**_SUMMARY).write(value), LONGEST)


def brief(value: object) -> str:
    """Short enough for a sentence."""
    return safe_text(_Writer(**_BRIEF).write(value), _LONGEST_BRIEF)


def call_text(
    function: str,
    args: Sequence[object],
    kwargs: Mapping[str, object],
    write: Callable[[object], str | None] = shown,
) -> str:
    parts = [*map(write, args), *(f"{name}={write(value)}" for name, value in kwargs.items())]
    return f"{function}({', '.join(map(str, parts))})"


class _Writer:
    def __init__(self, room: int, width: int) -> None:
        """It writes `room` values in all, and `width` of any one container."""
        self._room, self._width = room, width
        self._depth = self._cuts = 0

    @property
    def is_whole(self) -> bool:
        return not self._cuts

    def write(self, value: Any) -> str:
        self._room -= 1
        cuts = self._cuts
        match value:
            case list():
                text = self._list(value)
                return text if len(value) <= self._width else f"{text} ({len(value):,} items)"
            case tuple():
                return f"({self._items(value)}{',' * (len(value) == 1)})"
            case set():
                return f"{{{self._items(value)}}}" if value else "set()"
            case dict():
                return f"{{{self._items(value.items(), self._pair)}}}"
            case np.ndarray():
                text = self._nested(value)
                if self._cuts > cuts:
                    return f"<array of shape {value.shape}: {text}>"
                if not value.size:
                    return f"np.empty({value.shape}{_dtype(value)})"
                return f"np.array({text}{_dtype(value)})"
            case pd.Series():
                text = self._list(value)
                name = "" if value.name is None else f", name={self.write(value.name)}"
                index = self._rows(value.index)
                if self._cuts > cuts:
                    return f"<Series of {count(len(value), 'row')}: {text}{index}>"
                return f"pd.Series({text}{index}{_dtype(value)}{name})"
            case pd.DataFrame():
                text = f"{{{self._items(value.items(), self._named_column)}}}"
                index = self._rows(value.index)
                if self._cuts > cuts or not value.columns.is_unique:
                    self._cuts += 1
                    size = f"{count(len(value), 'row')} and {count(value.shape[1], 'column')}"
                    return f"<DataFrame of {size}: {text}{index}>"
                return f"pd.DataFrame({text}{index})"
            case pd.MultiIndex():
                names = self._list(value.names)
                return f"pd.MultiIndex.from_tuples({self._list(value)}, names={names})"
            case pd.Index():
                name = "" if value.name is None else f", name={self.write(value.name)}"
                return f"pd.Index({self._list(value)}{_dtype(value)}{name})"
        return self._single(value)

    def _single(self, value: Any) -> str:
        if value is pd.NA or value is pd.NaT:
            return "pd.NA" if value is pd.NA else "pd.NaT"
        if type(value) is dt.date:
            return f"pd.Timestamp('{value}').date()"
        match value := plain(value):
            case float() if not math.isfinite(value):
                return "np.nan" if math.isnan(value) else "-" * (value < 0) + "np.inf"
            case pd.Timestamp():
                zone = getattr(value.tz, "key", None)
                return f"pd.Timestamp('{value}'{f', tz={zone!r}' if zone else ''})"
            case pd.Timedelta():
                return f"pd.Timedelta('{value}')"
            case str() if len(value) > _LONGEST_TEXT:
                self._cuts += 1
                return repr(value[:_LONGEST_TEXT] + "…")
        return repr(value)

    def _nested(self, array: Any) -> str:
        if array.ndim > 1:
            self._room -= 1
            return f"[{self._items(array, self._nested)}]"
        text = self._items(array.flat, self._time if array.dtype.kind in "Mm" else None)
        return f"[{text}]" if array.ndim else text

    def _time(self, value: Any) -> str:
        """As numpy reads it, which is not as pandas writes it."""
        self._room -= 1
        is_span = isinstance(value, np.timedelta64) and not np.isnat(value)
        return repr(int(value.astype(np.int64)) if is_span else str(value))

    def _rows(self, index: pd.Index) -> str:
        if is_labelled(index) or not index.equals(pd.RangeIndex(len(index))):
            return f", index={self.write(index)}"
        return ""

    def _named_column(self, pair: tuple[Any, pd.Series]) -> str:
        name, column = pair
        cuts, text = self._cuts, self._list(column)
        if (dtype := _dtype(column)) and self._cuts == cuts:
            text = f"pd.Series({text}{dtype}).array"
        return f"{self.write(name)}: {text}"

    def _pair(self, pair: tuple[Any, Any]) -> str:
        return f"{self.write(pair[0])}: {self.write(pair[1])}"

    def _list(self, items: Any) -> str:
        if isinstance(items, pd.Series | pd.Index):
            items = getattr(items, "iloc", items)[: self._width + 1]
        return f"[{self._items(items)}]"

    def _items(self, items: Iterable[Any], write: Callable[[Any], str] | None = None) -> str:
        parts: list[str] = []
        self._depth += 1
        for item in islice(items, self._width + 1):
            if len(parts) == self._width or self._room <= 0 or self._depth > _DEEPEST:
                self._cuts += 1
                parts.append("…")
                break
            parts.append((write or self.write)(item))
        self._depth -= 1
        return ", ".join(parts)


def _dtype(values: Any) -> str:
    """Where the values alone would give another."""
    name = str(values.dtype)
    return "" if name in _INFERRED or name.startswith("<U") else f", dtype={name!r}"
