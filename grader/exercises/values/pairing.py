"""Pair the items of two sequences off, where being alike allows for a tolerance."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import pandas as pd

from grader.exercises.values.items import SEQUENCES, plain
from grader.exercises.values.showing import brief

MOST_ROWS = 10_000
_MOST_TRIED = 200
"""Of so many items, every pair is tried if sorting does not line them up."""
_MOST_SORTED = 200_000
"""How many values, of all items together, the sorting looks at."""

Alike = Callable[[Any, Any], bool]


def first_unpaired(expected: Sequence[Any], got: Sequence[Any], alike: Alike) -> int | None:
    """The position of an expected item that is left over. Both have the same length."""
    pairs = list(zip(_sorted_rows(expected), _sorted_rows(got), strict=True))
    unlike = [(ours, theirs) for ours, theirs in pairs if not alike(expected[ours], got[theirs])]
    if not unlike:
        return None
    if len(pairs) <= _MOST_TRIED:
        unlike = pairs
    elif len(unlike) > _MOST_TRIED:
        return _surely_unpaired(expected, got, unlike, alike)
    likes = {}
    for ours, _ in sorted(unlike):
        likes[ours] = [theirs for _, theirs in unlike if alike(expected[ours], got[theirs])]
        if not likes[ours]:
            return ours
    taken: dict[int, int] = {}
    return next((ours for ours in likes if not _take(ours, likes, taken, set())), None)


def _surely_unpaired(
    expected: Sequence[Any], got: Sequence[Any], unlike: list[tuple[int, int]], alike: Alike
) -> int:
    """One wrong item shifts all that are sorted between its two places, so it is at an end."""
    first, last = unlike[0][0], unlike[-1][0]
    return last if any(alike(expected[first], got[theirs]) for _, theirs in unlike) else first


def _take(ours: int, likes: dict[int, list[int]], taken: dict[int, int], tried: set[int]) -> bool:
    """Finds a partner, and moves an earlier item on to another of its own if need be."""
    for theirs in sorted(likes[ours], key=taken.__contains__):
        if theirs not in tried:
            tried.add(theirs)
            if theirs not in taken or _take(taken[theirs], likes, taken, tried):
                taken[theirs] = ours
                return True
    return False


def _sorted_rows(items: Sequence[Any]) -> list[int]:
    length = _MOST_SORTED // max(len(items), 1)
    return sorted(range(len(items)), key=lambda row: list(islice(_key(items[row]), length)))


def _key(item: Any) -> Iterator[tuple[int, Any]]:
    """Numbers are rounded, so that noise in one cannot outrank the next."""
    match value := plain(item):
        case int() | float() if abs(value) < 1e300:
            yield 0, float(f"{round(value, 8):.5g}")
        case set() | pd.DataFrame():
            yield 1, len(value)
        case _ if isinstance(value, (dict, *SEQUENCES)):
            yield 1, len(value)
            for part in _parts(value):
                yield from _key(part)
        case _:
            yield 2, str(value)


def _parts(value: Any) -> Iterable[Any]:
    if isinstance(value, dict):
        return (value[name] for name in sorted(islice(value, _MOST_TRIED), key=brief))
    return islice(value, _MOST_SORTED)
