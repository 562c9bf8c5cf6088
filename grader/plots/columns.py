"""Any column of a table as positions along an axis."""

from dataclasses import dataclass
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

    def bins(self) -> Floats:
        if self.is_discrete:
            return self.positions
        return np.ceil(pd.Series(self.positions).rank(pct=True).to_numpy() * _BINS)


def read_column(cells: pd.Series) -> Column:
    enough = _READABLE_SHARE * (cells != "").sum()
    numbers = pd.to_numeric(cells, errors="coerce").astype(float)
    if numbers.count() >= enough:
        return Column(str(cells.name), numbers.where(numbers.abs() < _LARGEST_NUMBER).to_numpy())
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


def _association(first: Column, second: Column) -> float:
    """Chi-squared of the binned columns, less what chance gives. It sees curves as well."""
    seen = pd.crosstab(first.bins(), second.bins()).to_numpy()
    if not seen.size:
        return -np.inf
    expected = np.outer(seen.sum(axis=1), seen.sum(axis=0)) / seen.sum()
    by_chance = (seen.shape[0] - 1) * (seen.shape[1] - 1)
    return float(((seen - expected) ** 2 / expected).sum() - by_chance)
