"""Whether a result is the expected one, as a fair teacher would judge it.

It follows the expected value, and checks a length before it looks at the items. So its work is
bounded by what the instructor wrote, whatever came back.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from grader.exercises.exercise import Leeway
from grader.exercises.values.items import SEQUENCES, cells, is_labelled, plain, shape
from grader.exercises.values.pairing import first_unpaired
from grader.exercises.values.showing import brief
from grader.wording import count

RTOL, ATOL = 1e-6, 1e-9

_KINDS: tuple[tuple[Any, str], ...] = (
    (int | float, "a number"),
    (str, "text"),
    (pd.Timestamp, "a date"),
    (pd.Timedelta, "a length of time"),
    (np.ndarray, "an array"),
    (pd.Index, "an Index"),
)


@dataclass(frozen=True)
class _Difference:
    """It is put into words only if it is the one that counts."""

    template: str
    values: tuple[Any, ...] = ()
    """For the template's braces."""
    keys: tuple[Any, ...] = ()
    """The way to it from the result."""

    def at(self, *keys: Any) -> _Difference:
        return replace(self, keys=keys + self.keys)


def first_difference(expected: Any, got: Any, leeway: Leeway) -> str:
    """One sentence, or nothing if they are alike."""
    found = _compare(expected, got, leeway)
    if found is None:
        return ""
    way = "".join(f"[{brief(key)}]" for key in found.keys)
    text = found.template.format(*map(brief, found.values))
    if got is None:
        text += ". Is a return missing?"
    return f"{f'result{way}' if way else 'The result'} {text}{'.' * (text[-1] != '?')}"


def _compare(expected: Any, got: Any, leeway: Leeway) -> _Difference | None:
    expected, got = plain(expected), plain(got)
    if isinstance(expected, pd.DataFrame):
        return (
            _frames(expected, got, leeway)
            if isinstance(got, pd.DataFrame)
            else _kinds(expected, got)
        )
    if isinstance(expected, dict) or (isinstance(got, dict) and _has_keys(expected)):
        return _mappings(expected, got, leeway) if _has_keys(got) else _kinds(expected, got)
    if isinstance(expected, set):
        expected, leeway = list(expected), replace(leeway, any_order=True)
        if not isinstance(got, (set, *SEQUENCES)):
            return _kinds(set(), got)
    if isinstance(expected, SEQUENCES):
        return _sequences(expected, got, leeway)
    return _singles(expected, got, leeway)


def _singles(expected: Any, got: Any, leeway: Leeway) -> _Difference | None:
    if _is_number(expected) and _is_number(got):
        if _is_close(expected, got, leeway):
            return None
    elif type(expected) is not type(got):
        return _kinds(expected, got)
    elif expected == got:
        return None
    return _Difference("is {}, but should be {}", (got, expected))


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _is_close(expected: float, got: float, leeway: Leeway) -> bool:
    if expected == got or (expected != expected and got != got):
        return True
    rtol, atol = _tolerances(leeway, whole=type(expected) is type(got) is int)
    try:
        return math.isfinite(expected) and abs(got - expected) <= atol + rtol * abs(expected)
    except OverflowError:
        return False


def _tolerances(leeway: Leeway, *, whole: bool) -> tuple[float, float]:
    """A count that is off by one is wrong, however large it is."""
    rtol, atol = (0.0, 0.0) if whole else (RTOL, ATOL)
    return (
        rtol if leeway.rtol is None else leeway.rtol,
        atol if leeway.atol is None else leeway.atol,
    )


def _kinds(expected: Any, got: Any) -> _Difference:
    if isinstance(expected, (*SEQUENCES, dict, set, pd.DataFrame)):
        return _Difference(f"is {_kind(got)}, but should be {_kind(expected)}")
    kind = "" if expected is None or isinstance(expected, bool) else f"{_kind(expected)}, "
    return _Difference(f"is {_kind(got)}, but should be {kind}{{}}", (expected,))


def _kind(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return str(value)
    named = (name for kind, name in _KINDS if isinstance(value, kind))
    return next(named, f"a {type(value).__name__}")


def _has_keys(value: Any) -> bool:
    return isinstance(value, dict | pd.Series)


def _mappings(expected: Any, got: Any, leeway: Leeway) -> _Difference | None:
    if isinstance(got, pd.Series) and len(got) != len(expected):
        return _lengths(len(expected), len(got), "item")
    if isinstance(expected, pd.Series) and not expected.index.is_unique:
        return _kinds(expected, got)
    expected, got = _by_key(expected), _by_key(got)
    if found := _names(expected, got, "key"):
        return found
    for key, value in expected.items():
        if found := _compare(value, got[key], leeway):
            return found.at(key)
    return None


def _by_key(value: Any) -> dict[Any, Any]:
    pairs = (
        value.items() if isinstance(value, dict) else zip(value.index, cells(value), strict=True)
    )
    # NaN is found as a key only if it is the very same object.
    return {math.nan if (key := plain(k)) != key else key: item for k, item in pairs}


def _names(expected: dict[Any, Any], got: dict[Any, Any], kind: str) -> _Difference | None:
    for name in expected:
        if name not in got:
            return _Difference(f"lacks the {kind} {{}}", (name,))
    for name in got:
        if name not in expected:
            return _Difference(f"has the {kind} {{}}, which it should not have", (name,))
    return None


def _lengths(expected: int, got: int, kind: str) -> _Difference:
    return _Difference(f"has {count(got, kind)}, but should have {expected:,}")


def _sequences(expected: Any, got: Any, leeway: Leeway) -> _Difference | None:
    if isinstance(got, set) and leeway.any_order:
        got = list(got)
    elif isinstance(got, pd.DataFrame) and got.size and got.shape == shape(expected)[:2]:
        got = _grid(got)
    if not isinstance(got, SEQUENCES):
        return _kinds(expected, got)
    if not leeway.any_order and (found := _shapes(expected, got)):
        return found
    if len(expected) != len(got):
        return _lengths(len(expected), len(got), "item")
    if isinstance(expected, pd.Series) and isinstance(got, pd.Series):
        return _columns(expected.index, got.index, {None: (cells(expected), cells(got))}, leeway)
    expected, got = (
        cells(s) if isinstance(s, pd.Series | pd.Index) else s for s in (expected, got)
    )
    return (
        _unordered(expected, got, leeway) if leeway.any_order else _ordered(expected, got, leeway)
    )


def _grid(frame: pd.DataFrame) -> NDArray[Any]:
    columns = [cells(column) for _, column in frame.items()]
    if any(column.dtype.kind not in "biuf" for column in columns):
        columns = [cells(column.astype(object)) for _, column in frame.items()]
    return np.column_stack(columns)


def _shapes(expected: Any, got: Any) -> _Difference | None:
    """Where an array is involved, its shape says more than its length."""
    has_array = isinstance(expected, np.ndarray) or isinstance(got, np.ndarray)
    if not (has_array and len(got) and _is_grid(expected) and _is_grid(got)):
        return None
    if (ours := shape(expected)) == (theirs := shape(got)):
        return None
    return _Difference("has the shape {}, but should have {}", (theirs, ours))


def _is_grid(value: Any) -> bool:
    while isinstance(value, list | tuple) and value:
        value = value[0]
    if isinstance(value, np.ndarray):
        return bool(value.dtype != object)
    return not isinstance(value, dict | set | pd.DataFrame)


def _frames(expected: pd.DataFrame, got: pd.DataFrame, leeway: Leeway) -> _Difference | None:
    ours, theirs = _by_name(expected), _by_name(got)
    if found := _names(ours, theirs, "column"):
        return found
    if len(expected) != len(got):
        return _lengths(len(expected), len(got), "row")
    pairs = {name: (cells(column), cells(theirs[name])) for name, column in ours.items()}
    return _columns(expected.index, got.index, pairs, leeway)


def _by_name(frame: pd.DataFrame) -> dict[Any, pd.Series]:
    """A name that comes again is numbered."""
    columns: dict[Any, pd.Series] = {}
    for name, column in frame.items():
        key = math.nan if (name := plain(name)) != name else name
        columns[(key, len(columns)) if key in columns else key] = column
    return columns


def _columns(
    ours: pd.Index, theirs: pd.Index, pairs: dict[Any, tuple[Any, Any]], leeway: Leeway
) -> _Difference | None:
    """Of two frames or Series of one length. A Series' only column has the name None."""
    labels = [(cells(ours), cells(theirs))] if is_labelled(ours) and is_labelled(theirs) else []
    if leeway.any_order:
        sides = zip(*labels, *pairs.values(), strict=True)
        rows = [list(zip(*map(_as_numbers, side), strict=True)) for side in sides]
        return _unordered(rows[0], rows[1], leeway) if rows else None
    for pair in labels:
        if found := _ordered(*pair, leeway):
            row = found.keys[0]
            return _Difference(
                f"has the label {{}} in row {row}, but should have {{}}",
                (pair[1][row], pair[0][row]),
            )
    for name, pair in pairs.items():
        if found := _ordered(*pair, leeway):
            return found if name is None else found.at(name)
    return None


def _ordered(expected: Any, got: Any, leeway: Leeway) -> _Difference | None:
    if isinstance(expected, np.ndarray) or isinstance(got, np.ndarray):
        expected, got = _as_numbers(expected), _as_numbers(got)
    for row in _rows_in_doubt(expected, got, leeway):
        if found := _compare(expected[row], got[row], leeway):
            return found.at(row)
    return None


def _as_numbers(items: Any) -> Any:
    """In an array or a column, a mask is as good as zeros and ones."""
    if isinstance(items, np.ndarray) and items.dtype != object:
        return items.view(np.uint8) if items.dtype == bool else items
    if isinstance(items, np.ndarray) and items.ndim > 1:
        return items
    return [int(item) if isinstance(item, bool) else item for item in items]


def _rows_in_doubt(expected: Any, got: Any, leeway: Leeway) -> range | list[int]:
    """A quick way past the rows of two arrays that are surely alike."""
    if not (isinstance(expected, np.ndarray) and isinstance(got, np.ndarray)):
        return range(len(expected))
    kinds = {expected.dtype.kind, got.dtype.kind}
    if expected.shape != got.shape or not (kinds <= set("iuf") or kinds in ({"U"}, {"M"}, {"m"})):
        return range(len(expected))
    alike = _close_floats(expected, got, leeway) if "f" in kinds else expected == got
    rows: list[int] = np.flatnonzero(~alike.all(axis=tuple(range(1, alike.ndim)))).tolist()
    return rows


def _close_floats(expected: NDArray[Any], got: NDArray[Any], leeway: Leeway) -> Any:
    rtol, atol = _tolerances(leeway, whole=False)
    with np.errstate(all="ignore"):
        return np.isclose(got.astype(float), expected.astype(float), rtol, atol, equal_nan=True)


def _unordered(expected: Any, got: Any, leeway: Leeway) -> _Difference | None:
    if isinstance(expected, np.ndarray) or isinstance(got, np.ndarray):
        expected, got = _as_numbers(expected), _as_numbers(got)
    within = replace(leeway, any_order=False)
    row = first_unpaired(expected, got, lambda one, other: not _compare(one, other, within))
    if row is None:
        return None
    return _Difference("may be in any order, but has no match for {}", (expected[row],))
