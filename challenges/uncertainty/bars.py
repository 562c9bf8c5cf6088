"""Where a board's intervals lie on the one scale that they share."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_low
from typing import Literal

from challenges.boards import Row

# A score is wild where it lies further from the middle one than both of these.
_USUAL_DISTANCES, _WIDTHS = 6, 5
# From this many teams on, a baseline that trails them all would only squeeze their bars.
_ENOUGH_TEAMS = 5


@dataclass(frozen=True)
class Bar:
    """In percent of the scale."""

    low: float
    at: float
    high: float
    beyond: Literal["", "left", "right"]
    """Where its score is off the scale."""


@dataclass(frozen=True)
class Scale:
    low: float
    high: float

    @property
    def span(self) -> tuple[float, float]:
        return self.low, self.high

    def bar(self, row: Row) -> Bar | None:
        if row.interval is None or row.score is None:
            return None
        low, at, high = map(self._percent, (row.interval[0], row.score, row.interval[1]))
        if row.score < self.low:
            return Bar(low, at, high, "left")
        return Bar(low, at, high, "right" if row.score > self.high else "")

    def _percent(self, value: float) -> float:
        if self.low == self.high == value:
            return 50
        share = (value - self.low) / (self.high - self.low or abs(value - self.low))
        return round(100 * min(max(share, 0), 1), 1)


def scale_for(rows: Sequence[Row]) -> Scale | None:
    """For rows in the board's order. It leaves out wild scores, which would flatten the rest."""
    teams = [place for place, row in enumerate(rows) if not row.baseline]
    if len(teams) >= _ENOUGH_TEAMS:
        rows = rows[: teams[-1] + 1]
    drawn = [(row.score, *row.interval) for row in rows if row.interval and row.score is not None]
    if not drawn:
        return None
    middle, low, high = drawn[(len(drawn) - 1) // 2]
    usual = median_low(abs(score - middle) for score, *_ in drawn)
    reach = max(_USUAL_DISTANCES * usual, _WIDTHS * (high - low))
    tame = [each for each in drawn if abs(each[0] - middle) <= reach]
    return Scale(min(low for _, low, _ in tame), max(high for *_, high in tame))
