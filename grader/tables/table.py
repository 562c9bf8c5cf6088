"""A table as it was written: every cell is text until something knows what it should be."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from grader.metrics.metric import Array
from grader.outcomes import InputError
from grader.wording import EXAMPLES, megabytes, shorten

TABLE_LIMIT = 200_000_000
MAX_COLUMNS = 5_000

_INDEX_NAME = re.compile(r"|unnamed\d+|index|level0|indexlevel0")


class TooLarge(InputError):
    def __init__(self, limit: int) -> None:
        super().__init__(
            f"The file is larger than the limit of {megabytes(limit)}, packed or unpacked. "
            "Check that it is the right file, and leave out the columns that are not needed."
        )


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"The file has more than the limit of {MAX_COLUMNS:,} columns. "
            "Write one line for each row of the data."
        )


def name_key(name: str) -> str:
    """What remains of a column's name when case and punctuation do not count."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


@dataclass(frozen=True)
class Column:
    name: str
    cells: pa.ChunkedArray
    separator: str = ""
    """That of the file it came from, which hints at the decimal mark."""
    decimal_mark: str = ""
    """Where the same column of another file has shown it."""

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, row: int | np.integer) -> str:
        return str(self.cells[int(row)].as_py()).strip()

    @property
    def key(self) -> str:
        return name_key(self.name)

    @property
    def is_index(self) -> bool:
        """Whether it is named as pandas and R name the row labels that they write."""
        return bool(_INDEX_NAME.fullmatch(self.key))

    def trimmed(self) -> pa.ChunkedArray:
        return pc.utf8_trim_whitespace(self.cells)

    def blanks(self) -> Array:
        filled = pc.binary_length(self.cells).cast(pa.bool_())
        blank = pc.or_(pc.invert(filled), pc.ascii_is_space(self.cells))
        return np.asarray(blank) if pc.any(blank).as_py() else np.zeros(len(self), dtype=bool)

    def distinct(self) -> tuple[Column, Array]:
        """The different cells in order of appearance, and which of them each row holds."""
        encoded = self.cells.dictionary_encode().combine_chunks()
        values = replace(self, cells=pa.chunked_array([encoded.dictionary]))
        return values, encoded.indices.to_numpy()

    def head(self, rows: int) -> Column:
        return replace(self, cells=self.cells[:rows])

    def take(self, rows: Array) -> Column:
        return replace(self, cells=self.cells.take(rows))

    def examples(self, mask: Array) -> str:
        return ", ".join(shorten(self[row]) or '""' for row in np.flatnonzero(mask)[:EXAMPLES])


def column_of(name: str, cells: Iterable[str]) -> Column:
    return Column(name, pa.chunked_array([pa.array(cells, pa.string())]))


def stacked(columns: Sequence[Column]) -> Column:
    """The first column, with the cells of the others below its own."""
    chunks = [chunk for column in columns for chunk in column.cells.chunks]
    return replace(columns[0], cells=pa.chunked_array(chunks, pa.string()))


@dataclass(frozen=True)
class Table:
    columns: tuple[Column, ...]
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.columns[0])

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def find(self, name: str) -> list[Column]:
        """The columns of that name, or else those that spell it another way."""
        exact = [column for column in self.columns if column.name == name]
        return exact or [c for c in self.columns if c.key and c.key == name_key(name)]

    def place(self, column: Column) -> int:
        return next(place for place, own in enumerate(self.columns) if own is column)

    def without_header(self) -> Table:
        """The same table, with what was taken for its header as the first row."""
        columns = (
            replace(c, name="", cells=stacked([column_of("", [c.name]), c]).cells)
            for c in self.columns
        )
        return replace(self, columns=tuple(columns))
