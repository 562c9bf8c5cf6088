"""Numbers as they are written around the world. The marks are decided for a whole column."""

import re
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from grader.metrics.metric import Array
from grader.outcomes import InputError
from grader.tables.table import Column
from grader.wording import quote

GAP = r"(?i)^(|na|n/a|[+-]?nan|null|none|<na>|missing|\?|#n/a|#[a-z/0]+[!?])$"

_PLAIN = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?$"
_INFINITE = r"(?i)^[+-]?inf(inity)?$"
_GROUP_SPACES = " \u00a0\u202f\u2009'’"


@dataclass(frozen=True)
class _Style:
    decimal: str
    thousands: str

    def fits(self, cells: pa.ChunkedArray) -> Array:
        mark, group = f"[{self.decimal}]", f"[{self.thousands}{_GROUP_SPACES}]"
        whole = rf"(\d+|[1-9]\d{{0,2}}({group}\d{{3}})+)"
        return matches(cells, rf"^[+-]?({whole}({mark}\d*)?|{mark}\d+)([eE][+-]?\d+)?$")

    def plain(self, cells: pa.ChunkedArray) -> pa.ChunkedArray:
        ungrouped = pc.replace_substring_regex(cells, f"[{self.thousands}{_GROUP_SPACES}]", "")
        return pc.replace_substring(ungrouped, self.decimal, ".")


_POINT, _COMMA = _Style(".", ","), _Style(",", ".")


@dataclass(frozen=True)
class Numbers:
    values: Array
    """NaN for a gap, and for what is no number."""
    unreadable: Array
    """A mask of the cells that are neither a number nor a gap."""
    plain: pa.ChunkedArray
    """The same digits, with a decimal point and no thousands marks."""
    notes: tuple[str, ...] = ()


def matches(cells: pa.ChunkedArray, pattern: str) -> Array:
    return np.asarray(pc.match_substring_regex(cells, pattern).to_numpy(), dtype=bool)


def exact_number(text: str) -> Decimal | None:
    """One cell's value, where it is a number whose marks leave no doubt."""
    plain = re.sub(r",(?!\d{3}$)", ".", text.strip().replace("−", "-"))
    return Decimal(plain) if re.match(_PLAIN, plain, re.ASCII) else None


def read_numbers(column: Column) -> Numbers:
    """Raises InputError only where the column can be read in two ways."""
    # Where semicolons separate values, a point may well mark thousands.
    if column.separator != ";":
        try:
            values = column.cells.cast(pa.float64()).to_numpy()
            return Numbers(values, np.zeros(len(column), dtype=bool), column.cells)
        except pa.ArrowInvalid:
            pass

    cells = pc.replace_substring(column.trimmed(), "−", "-")
    style, readable, notes = _choose_style(column, cells)
    plain = pc.if_else(readable, style.plain(cells), cells)
    readable |= matches(cells, _INFINITE)
    values = pc.if_else(readable, plain, "nan").cast(pa.float64()).to_numpy()
    return Numbers(values, ~readable & ~matches(cells, GAP), plain, notes)


def _choose_style(column: Column, cells: pa.ChunkedArray) -> tuple[_Style, Array, tuple[str, ...]]:
    with_point, with_comma = _POINT.fits(cells), _COMMA.fits(cells)
    where = f" in {quote(column.name)}" if column.name else ""
    commas = np.flatnonzero(matches(cells, ",") & (with_point | with_comma))
    decimal_commas = (f"Read the commas{where} as decimal marks.",) if len(commas) else ()

    if with_comma.sum() > with_point.sum():
        return (
            _COMMA,
            with_comma,
            decimal_commas or (f"Read the points{where} as thousands marks.",),
        )
    if with_point.sum() > with_comma.sum() or (with_point != with_comma).any():
        notes = (f"Read the commas{where} as thousands marks.",) if len(commas) else ()
        return _POINT, with_point, notes

    # Every mark is followed by three digits.
    points = np.flatnonzero(matches(cells, r"\.") & with_point)
    if len(commas) and column.separator == ";":
        return _COMMA, with_comma, decimal_commas
    if len(commas):
        example = column[commas[0]]
        raise InputError(
            f"{quote(example)}{where} could be {quote(example.replace(',', '.'))} or "
            f"{quote(example.replace(',', ''))}. Write numbers with a decimal point and no "
            "thousands marks."
        )
    if len(points) and column.separator == ";":
        example = quote(column[points[0]])
        return _POINT, with_point, (f"Read the point of {example}{where} as a decimal mark.",)
    return _POINT, with_point, ()
