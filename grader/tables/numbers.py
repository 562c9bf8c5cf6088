"""Numbers as they are written around the world. The marks are decided for a whole column."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from grader.metrics.metric import Array
from grader.outcomes import InputError
from grader.tables.table import Column, column_of, stacked
from grader.wording import quote

GAP = r"(?i)^(|na|n/a|[+-]?nan|null|none|<na>|missing|\?|#n/a|#[a-z/0]+[!?])$"

_PLAIN = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?$"
_INFINITE = r"(?i)^[+-]?inf(inity)?$"
_EITHER_MARK = r"^\s*[+−-]?[1-9]\d{0,2}[.,]\d{3}\s*$"
_CLEAR_DECIMAL = r"^\s*[+−-]?(0[{mark}]\d+|\d+[{mark}](\d\d?|\d{{4,}}))\s*$"
_FIRST_ROWS = 100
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
        digits = pc.replace_substring_regex(cells, f"[{self.thousands}{_GROUP_SPACES}]", "")
        return pc.replace_substring(digits, self.decimal, ".")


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


def ungrouped(text: str) -> str:
    """One cell without its thousands marks, where it is a number."""
    with suppress(InputError):
        return str(read_numbers(column_of("", [text])).plain[0].as_py())
    return text


def doubtful_marks(column: Column) -> Array:
    """A mask of the cells with a mark, if each could be a decimal or a thousands mark."""
    # The first rows nearly always settle it, which spares reading the others.
    for cells in (column.cells[:_FIRST_ROWS], column.cells):
        marked = matches(cells, "[.,]")
        if not matches(cells.filter(marked), _EITHER_MARK).all():
            return np.zeros(len(column), dtype=bool)
    return marked


def with_marks_of(column: Column, twins: Sequence[Column]) -> Column:
    """Let the same column of other files settle marks that this one leaves in doubt."""
    # Another separator means another program or locale, whose marks say nothing about these.
    alike = [twin for twin in twins if twin.separator and twin.separator == column.separator]
    if alike and doubtful_marks(column).any():
        together = stacked([column, *alike])
        with suppress(InputError):
            style, readable, _ = _choose_style(together, cells := _tidied(together))
            if (readable | matches(cells, GAP)).all():
                return replace(column, decimal_mark=style.decimal)
    return column


def with_marks_of_table(columns: Sequence[Column]) -> list[Column]:
    """Let the decimal mark that a table's other columns agree on settle the doubtful ones."""
    tops = stacked([column.head(_FIRST_ROWS) for column in columns]).cells
    shown = [mark for mark in ".," if matches(tops, _CLEAR_DECIMAL.format(mark=mark)).any()]
    if len(shown) != 1:
        return list(columns)
    return [replace(c, decimal_mark=shown[0]) if doubtful_marks(c).any() else c for c in columns]


def read_numbers(column: Column) -> Numbers:
    """Raises InputError only where the column can be read in two ways."""
    # Where semicolons separate values, a point may well mark thousands.
    if column.separator != ";" and column.decimal_mark != ",":
        with suppress(pa.ArrowInvalid):
            return Numbers(_cast(column.cells), np.zeros(len(column), dtype=bool), column.cells)

    cells = _tidied(column)
    style, readable, notes = _choose_style(column, cells)
    plain = pc.if_else(readable, style.plain(cells), cells)
    readable |= matches(cells, _INFINITE)
    values = pc.if_else(readable, plain, "nan").cast(pa.float64()).to_numpy()
    return Numbers(values, ~readable & ~matches(cells, GAP), plain, notes)


def only_numbers(column: Column) -> Numbers | None:
    """None where a cell is neither a number nor a gap. Raises InputError as read_numbers does."""
    # Most text shows in the first rows, which spares reading the others.
    top = _tidied(column.head(_FIRST_ROWS))
    if not (matches(top, f"{GAP}|{_INFINITE}") | _POINT.fits(top) | _COMMA.fits(top)).all():
        return None
    numbers = read_numbers(column)
    return None if numbers.unreadable.any() else numbers


def _cast(cells: pa.ChunkedArray) -> Array:
    """Plain numbers and the usual gaps, many times faster than patterns read them."""
    gaps = pc.or_(pc.equal(cells, ""), pc.equal(cells, "NA"))
    filled = pc.if_else(gaps, None, cells) if pc.any(gaps).as_py() else cells
    # A cast that fails is slow, since it goes on to the end.
    filled[:_FIRST_ROWS].cast(pa.float64())
    return np.asarray(filled.cast(pa.float64()).to_numpy())


def _tidied(column: Column) -> pa.ChunkedArray:
    return pc.replace_substring(column.trimmed(), "−", "-")


def _choose_style(column: Column, cells: pa.ChunkedArray) -> tuple[_Style, Array, tuple[str, ...]]:
    with_point, with_comma = _POINT.fits(cells), _COMMA.fits(cells)
    where = f" in {quote(column.name)}" if column.name else ""
    commas = np.flatnonzero(matches(cells, ",") & (with_point | with_comma))
    decimal_commas = (f"Read the commas{where} as decimal marks.",) if len(commas) else ()

    if with_comma.sum() > with_point.sum() or column.decimal_mark == ",":
        return (
            _COMMA,
            with_comma,
            decimal_commas or (f"Read the points{where} as thousands marks.",),
        )
    if (with_point != with_comma).any() or (len(commas) and column.decimal_mark == "."):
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
