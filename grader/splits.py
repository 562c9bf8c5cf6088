"""Dealing a table's rows into training, public and private ones, and writing them as files."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from grader.outcomes import InputError
from grader.sources import PRIVATE, PUBLIC, USAGES
from grader.tables.table import Column, column_of
from grader.tables.writer import write_csv

ID_COLUMN = "id"
USAGE_COLUMN = "Usage"

Integers = NDArray[np.intp]


@dataclass(frozen=True)
class Shares:
    """The shares of the rows to hold out. Training takes the rest."""

    public: float
    private: float

    def __post_init__(self) -> None:
        if not (self.public > 0 and self.private > 0 and self.public + self.private < 1):
            raise InputError(
                "The public and private shares must each be above 0 and together below 1, "
                f"and they are {self.public:g} and {self.private:g}."
            )


@dataclass(frozen=True)
class Split:
    """Positions in the table. No part is empty, and no row is in two."""

    train: Integers
    public: Integers
    private: Integers


@dataclass(frozen=True)
class Order:
    """Positions in the table, as the files list them."""

    train: Integers
    test: Integers
    usage: Integers
    """Each test row's position in USAGES."""


@dataclass(frozen=True)
class Files:
    train: bytes
    test: bytes
    solution: bytes


def stratified(classes: pd.Series, shares: Shares, rng: np.random.Generator) -> Split:
    """Gives each part its share of each class.

    A class's first row goes to training, since nobody can predict a class they were never
    shown. Its second is private and its third public, however small the shares.
    """
    codes = _codes(classes)
    sizes = np.bincount(codes)
    if sizes.max(initial=0) < 3:
        raise InputError(
            f"No class in “{classes.name}” has the three rows that a split needs: one each for "
            "training, the public board and the private board. Is it a number or an id?"
        )
    private = _apportion(sizes, shares.private).clip(1, np.maximum(sizes - 2, sizes > 1))
    public = _apportion(sizes, shares.public).clip(1, sizes - private - 1)

    rows = rng.permutation(len(codes))
    codes = codes[rows]
    place = pd.Series(codes).groupby(codes).cumcount().to_numpy()
    is_private = place < private[codes]
    is_held_out = place < (private + public)[codes]
    return Split(rows[~is_held_out], rows[is_held_out & ~is_private], rows[is_private])


def by_group(groups: pd.Series, shares: Shares, rng: np.random.Generator) -> Split:
    """Keeps each group in one part, and comes as near to the shares of rows as that allows."""
    codes = _codes(groups)
    sizes = np.bincount(codes)
    _require_three(len(sizes), groups, "group")
    shuffled = rng.permutation(len(sizes))
    # Setting the largest group aside means that training is never left empty.
    free = np.delete(shuffled, sizes[shuffled].argmax())
    private = _fill(free, sizes, shares.private * len(codes))[: len(free) - 1]
    public = _fill(free[~np.isin(free, private)], sizes, shares.public * len(codes))

    is_public, is_private = np.isin(codes, public), np.isin(codes, private)
    return Split(*map(np.flatnonzero, (~is_public & ~is_private, is_public, is_private)))


def by_time(times: pd.Series, shares: Shares, rng: np.random.Generator) -> Split:
    """Training rows come first, then public, then private ones, each part in time order.

    Rows of the same time stay in one part, shuffled among themselves.
    """
    if times.dtype.kind not in "iufM":
        raise InputError(f"A split by time needs dates or numbers, and “{times.name}” holds text.")
    codes = _codes(times, sort=True)
    ends = np.bincount(codes).cumsum()
    _require_three(len(ends), times, "time")
    first = np.abs(ends[:-2] - len(codes) * (1 - shares.public - shares.private)).argmin()
    later = ends[first + 1 : -1]
    second = np.abs(later - len(codes) * (1 - shares.private)).argmin()

    rows = rng.permutation(len(codes))
    rows = rows[codes[rows].argsort(kind="stable")]
    return Split(*np.split(rows, [ends[first], later[second]]))


def write_files(
    table: pd.DataFrame,
    target: str,
    split: Split,
    rng: np.random.Generator,
    *,
    keep_order: bool = False,
    train_on_target: bool = True,
) -> Files:
    order = order_rows(split, rng, keep_order=keep_order)
    return write_in_order(table, target, order, train_on_target=train_on_target)


def order_rows(split: Split, rng: np.random.Generator, *, keep_order: bool) -> Order:
    """Shuffles in secret. A forecast keeps the order of its split by time."""
    train, test = split.train, np.concatenate([split.public, split.private])
    if not keep_order:
        train, test = rng.permutation(train), rng.permutation(test)
    return Order(train, test, np.where(np.isin(test, split.public), PUBLIC, PRIVATE))


def write_in_order(
    table: pd.DataFrame, target: str, order: Order, *, train_on_target: bool
) -> Files:
    """Numbers the test rows from 0, then the training rows. A clustering hides its target."""
    if ID_COLUMN in table.columns:
        raise InputError(f"The files get a new column “{ID_COLUMN}”. Rename or drop the table's.")
    if target == USAGE_COLUMN:
        raise InputError(f"The solution needs the name “{USAGE_COLUMN}”. Rename the target.")
    rows = np.concatenate([order.test, order.train])
    ids = _as_text(pd.Series(np.arange(len(rows)), name=ID_COLUMN))
    columns = {name: _as_text(table[name]).take(rows) for name in table.columns}
    features = [column for name, column in columns.items() if name != target]
    in_train = columns.values() if train_on_target else features
    usage = column_of(USAGE_COLUMN, USAGES).take(order.usage)
    tested = len(order.test)
    return Files(
        train=write_csv([replace(c, cells=c.cells[tested:]) for c in (ids, *in_train)]),
        test=write_csv([c.head(tested) for c in (ids, *features)]),
        solution=write_csv([ids.head(tested), columns[target].head(tested), usage]),
    )


def _as_text(values: pd.Series) -> Column:
    if pd.api.types.is_integer_dtype(values) or isinstance(values.dtype, pd.ArrowDtype):
        cells = pa.array(values)
    else:
        # pandas holds whole numbers with gaps as floats, and would write 118 as 118.0.
        cells = pa.array(values.convert_dtypes().astype("string"))
    return Column(str(values.name), pa.chunked_array(cells.cast(pa.string()).fill_null("")))


def _codes(column: pd.Series, *, sort: bool = False) -> Integers:
    if gaps := column.isna().sum():
        raise InputError(
            f"“{column.name}” decides the split, and is empty in {gaps:,} of {len(column):,} "
            "rows. Fill or remove those rows."
        )
    return pd.factorize(column, sort=sort)[0]


def _require_three(count: int, column: pd.Series, noun: str) -> None:
    if count < 3:
        raise InputError(
            f"A split by {noun} needs at least three different {noun}s, and “{column.name}” "
            f"has {count}. Choose another column or another kind of split."
        )


def _apportion(sizes: Integers, share: float) -> Integers:
    """Rounds the running total, so that many small classes do not all round the same way."""
    return np.asarray(np.diff(np.rint(sizes.cumsum() * share), prepend=0), dtype=np.intp)


def _fill(groups: Integers, sizes: Integers, room: float) -> Integers:
    """Takes each group that still fits, then the smallest other if that comes nearer."""
    taken, passed = [], []
    for group, size in zip(groups.tolist(), sizes[groups].tolist(), strict=True):
        if size <= room:
            taken.append(group)
            room -= size
        else:
            passed.append(group)
    if passed and (not taken or sizes[passed].min() < 2 * room):
        taken.append(passed[sizes[passed].argmin()])
    return np.array(taken)
