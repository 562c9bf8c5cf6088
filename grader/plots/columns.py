"""Any column of a table as positions along an axis."""

from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np
import pandas as pd
from matplotlib.dates import date2num
from numpy.typing import NDArray

# As many as can be told apart by colour, or named along an axis on a phone.
MOST_CATEGORIES = 6
_FEW_VALUES = 12
_BINS = 8
# The rest may be words for a gap, such as "n/a".
_READABLE_SHARE = 0.8
# An axis overflows when it spans the whole range of floats.
_LARGEST_NUMBER = 1e150

Floats = NDArray[np.floating]


class Scale(Enum):
    NUMBER = auto()
    DATE = auto()
    CATEGORY = auto()


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    positions: Floats
    """NaN for a gap. Categories are counted from 0."""
    scale: Scale = Scale.NUMBER
    categories: tuple[str, ...] = ()

    @classmethod
    def of_numbers(cls, name: str, numbers: Floats) -> Column:
        return cls(name, np.where(np.abs(numbers) < _LARGEST_NUMBER, numbers, np.nan))

    @property
    def levels(self) -> Floats:
        return np.unique(self.positions[~np.isnan(self.positions)])

    @property
    def is_discrete(self) -> bool:
        levels = self.levels
        return len(levels) <= _FEW_VALUES and bool((levels == levels.round()).all())

    def spread(self, rng: np.random.Generator) -> Floats:
        """Positions, nudged apart where many rows would otherwise hide behind one dot."""
        if not self.is_discrete:
            return self.positions
        return self.positions + rng.uniform(-0.25, 0.25, len(self.positions))

    def thinned(self, most: int) -> Column:
        """Columns of one length keep the same rows."""
        rows = np.random.default_rng(0).permutation(len(self.positions))[:most]
        return replace(self, positions=self.positions[rows])

    def bins(self) -> Floats:
        if self.is_discrete:
            return self.positions
        return np.ceil(pd.Series(self.positions).rank(pct=True).to_numpy() * _BINS)


def read_column(cells: pd.Series) -> Column:
    enough = _READABLE_SHARE * (cells != "").sum()
    numbers = pd.to_numeric(cells, errors="coerce").astype(float)
    if numbers.count() >= enough:
        return Column.of_numbers(str(cells.name), numbers.to_numpy())
    dates = pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True)
    if dates.count() >= enough:
        days = date2num(dates.dt.tz_localize(None).to_numpy())  # type: ignore[no-untyped-call]
        return Column(str(cells.name), days, Scale.DATE)
    return read_categories(cells)


def read_categories(cells: pd.Series) -> Column:
    """Where there are too many to name, the rarest share the last place."""
    counts = cells[cells != ""].value_counts()
    named = len(counts) if len(counts) <= MOST_CATEGORIES else MOST_CATEGORIES - 1
    names = sorted(counts.index[:named])
    places = cells.map({name: place for place, name in enumerate(names)}).astype(float)
    if named < len(counts):
        names.append(f"{len(counts) - named:,} others")
    positions = places.fillna(named).where(cells != "").to_numpy()
    return Column(str(cells.name), positions, Scale.CATEGORY, tuple(names))


def most_telling(features: list[Column], target: Column) -> list[Column]:
    """The best first. Stripes show less than a cloud, so a discrete column must be far better."""

    def merit(feature: Column) -> float:
        return _association(feature, target) / (3 if feature.is_discrete else 1)

    return sorted(features, key=merit, reverse=True)


def clock(features: list[Column]) -> Column | None:
    """The first column of dates that are in order."""
    dates = (column for column in features if column.scale is Scale.DATE)
    return next((column for column in dates if (np.diff(column.positions) >= 0).all()), None)


def widest_view(features: list[Column], spare: Column) -> tuple[Column, Column]:
    """Two axes that show as much as they can of rows without a target."""
    features = sorted(features, key=lambda column: column.is_discrete)
    numbers = [column for column in features if column.scale is Scale.NUMBER]
    x, y, *_ = *(_principal_components(numbers) if len(numbers) > 2 else features), spare, spare
    return x, y


def _principal_components(columns: list[Column]) -> list[Column]:
    """The two directions in which the scaled rows spread most. A gap counts as the mean."""
    values = np.column_stack([column.positions for column in columns])
    scaled = np.nan_to_num((values - np.nanmean(values, axis=0)) / np.nanstd(values, axis=0))
    directions = np.linalg.svd(scaled, full_matrices=False).Vh[:2]
    return [
        Column(f"principal component {number}", scaled @ direction)
        for number, direction in enumerate(directions, start=1)
    ]


def _association(first: Column, second: Column) -> float:
    """Chi-squared of the binned columns, less what chance gives. It sees curves as well."""
    bins = np.array([first.bins(), second.bins()])
    bins = bins[:, ~np.isnan(bins).any(axis=0)]
    if not bins.size:
        return -np.inf
    rows, columns = (np.unique(own, return_inverse=True)[1] for own in bins)
    seen = np.zeros((rows.max() + 1, columns.max() + 1))
    np.add.at(seen, (rows, columns), 1)
    expected = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / seen.sum()
    by_chance = (seen.shape[0] - 1) * (seen.shape[1] - 1)
    return float(((seen - expected) ** 2 / expected).sum() - by_chance)
