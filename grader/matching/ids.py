"""The ids of the test rows, and where each cell of a column stands among them."""

from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from grader.metrics.metric import Array
from grader.outcomes import InputError
from grader.tables.dates import date_readings
from grader.tables.numbers import read_numbers
from grader.tables.table import Column
from grader.wording import count, quote

UNKNOWN = -1
# Whole-number ids get a direct lookup table unless it would be this many times their number.
_SPARSEST = 8
_LARGEST_EXACT_FLOAT = 2**53


class Ids:
    def __init__(self, column: Column) -> None:
        self.column = Column(column.name, pa.chunked_array([column.trimmed().combine_chunks()]))
        if (blank := self.column.blanks()).any():
            raise InputError(
                f"{count(int(blank.sum()), 'id is', 'ids are')} empty (first in row "
                f"{blank.argmax() + 1:,}). Give every row an id of its own."
            )
        self.in_order = np.arange(len(column))
        self.integers = _distinct_integers(self.column)
        self._table = None
        if self.integers is None:
            # Ranking sorts, which takes a fraction of the memory that hashing a million ids does.
            ranks = pc.rank(self.column.cells.chunk(0), tiebreaker="dense").to_numpy()
            if ranks.max(initial=0) < len(column):
                repeated = _repeated(self.column, _repeats(ranks))
                raise InputError(f"{repeated}. Give every row its own id.")
        elif int(self.integers.max()) - int(self.integers.min()) < _SPARSEST * len(column):
            self._table = np.full(np.ptp(self.integers) + 1, UNKNOWN, dtype=np.int32)
            self._table[self.integers - self.integers.min()] = self.in_order

    def __len__(self) -> int:
        return len(self.column)

    def locate(self, column: Column) -> Array:
        """Each cell's position among the ids, or UNKNOWN."""
        if column.cells.equals(self.column.cells):
            return self.in_order
        if self.integers is not None:
            numbers, whole = whole_numbers(column)
            positions = self._locate_integers(self.integers, numbers)
            positions[~whole] = UNKNOWN
            return positions
        positions = _index_in(column.cells, self.column.cells)
        if UNKNOWN in positions:
            positions = np.where(positions == UNKNOWN, self._locate_respelt(column), positions)
        return self._locate_dates(column, positions) if UNKNOWN in positions else positions

    def found(self, positions: Array) -> Array:
        """A mask of the ids that occur."""
        # The spare place at the end takes UNKNOWN.
        seen = np.zeros(len(self) + 1, dtype=bool)
        seen[positions] = True
        return seen[:-1]

    def are_all(self, positions: Array) -> bool:
        if positions is self.in_order:
            return True
        return len(positions) == len(self) and bool(self.found(positions).all())

    def faults(self, column: Column, positions: Array) -> str:
        """What keeps a column from holding each id once."""
        missing, unknown = ~self.found(positions), positions == UNKNOWN
        repeats = _repeats(positions) & ~unknown
        faults = [self._shift(column)]
        for mask, fault, source in (
            (missing, "missing", self.column),
            (unknown, "unknown", column),
        ):
            if mask.any():
                ids = count(int(mask.sum()), "id is", "ids are")
                faults.append(f"{ids} {fault} (first: {source.examples(mask)}).")
        if repeats.any():
            faults.append(f"{_repeated(column, repeats)}.")
        return " ".join(filter(None, faults))

    def _shift(self, column: Column) -> str:
        if self.integers is None or len(column) != len(self):
            return ""
        numbers, whole = whole_numbers(column)
        if not whole.all() or np.ptp(np.sort(numbers) - np.sort(self.integers)):
            return ""
        return f"The ids run from {numbers.min()}, expected from {self.integers.min()}."

    def _locate_integers(self, integers: Array, numbers: Array) -> Array:
        if self._table is None:
            return _index_in(pa.chunked_array([numbers]), pa.chunked_array([integers]))
        offsets = numbers - integers.min()
        positions: Array = self._table.take(offsets, mode="clip")
        positions[(offsets < 0) | (offsets >= len(self._table))] = UNKNOWN
        return positions

    def _locate_respelt(self, column: Column) -> Array:
        exact = _index_in(column.trimmed(), self.column.cells)
        own = _loosely(self.column)
        keys = _index_in(own, own)
        shared = np.append(np.bincount(keys, minlength=len(self)) > 1, False)
        loose = _index_in(_loosely(column), own)
        return np.where((exact == UNKNOWN) & ~shared[loose], loose, exact)

    def _locate_dates(self, column: Column, otherwise: Array) -> Array:
        own = next(date_readings(self.column), None)
        readings = [] if own is None else [_index_in(r, own) for r in date_readings(column)]
        fitting = [positions for positions in readings if UNKNOWN not in positions]
        if any((positions != fitting[0]).any() for positions in fitting):
            raise InputError(
                f"The dates in {quote(column.name)} fit with the day first and with the month "
                f"first. Write them as in test.csv, such as {quote(self.column[0])}."
            )
        return fitting[0] if fitting else otherwise


def whole_numbers(column: Column) -> tuple[Array, Array]:
    """The cells as integers, and a mask of those that are."""
    with suppress(pa.ArrowInvalid):
        return column.cells.cast(pa.int64()).to_numpy(), np.ones(len(column), dtype=bool)
    with suppress(pa.ArrowInvalid):
        # An id has no decimals, so three digits after a mark are thousands.
        digits = pc.replace_substring_regex(column.trimmed(), r"[,.' ](\d{3})\b", r"\1")
        if not pc.all(pc.match_substring_regex(column.cells, r"[.,]000\s*$")).as_py():
            return digits.cast(pa.int64()).to_numpy(), np.ones(len(column), dtype=bool)
    values = np.full(len(column), np.nan)
    with suppress(InputError):
        values = read_numbers(column).values
    whole = (np.abs(values) < _LARGEST_EXACT_FLOAT) & (values == np.floor(values))
    return np.where(whole, values, 0).astype(np.int64), whole


def is_unbroken(column: Column) -> bool:
    """Whether it holds whole numbers that leave none out, in any order."""
    numbers, whole = whole_numbers(column)
    return bool(whole.all() and (np.diff(np.sort(numbers)) == 1).all())


def _distinct_integers(column: Column) -> Array | None:
    try:
        integers: Array = column.cells.cast(pa.int64()).to_numpy()
    except pa.ArrowInvalid:
        return None
    return integers if np.diff(np.sort(integers)).all() else None


def _index_in(cells: pa.ChunkedArray, ids: pa.ChunkedArray) -> Array:
    return np.array(pc.index_in(cells, value_set=ids).fill_null(UNKNOWN).to_numpy())


def _loosely(column: Column) -> pa.ChunkedArray:
    lower = pc.utf8_lower(pc.utf8_normalize(column.trimmed(), "NFC"))
    return pc.replace_substring_regex(lower, r"^0*(\d+)(\.0+)?$", r"\1")


def _repeats(codes: Array) -> Array:
    """A mask of the first row of each value that occurs again."""
    _, first, sizes = np.unique(codes, return_index=True, return_counts=True)
    mask = np.zeros(len(codes), dtype=bool)
    mask[first[sizes > 1]] = True
    return mask


def _repeated(column: Column, repeats: Array) -> str:
    ids = count(int(repeats.sum()), "id is", "ids are")
    return f"{ids} repeated (first: {column.examples(repeats)})"
