"""A score's 95% interval, and where there can be no honest one."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from grader.metrics.metric import Array, Kind
from grader.statistics.bootstrap import Bootstrap, widening
from grader.statistics.tails import critical_value, tail

Interval = tuple[float, float]

# benchmarks/uncertainty.py measures the coverage on both sides of these limits.
LEAST_ROWS = 20
LEAST_BLOCKS = 8
LEAST_ROWS_OF_A_CLASS = 10
_TAIL = 0.025
_ROUNDING = 1e-24


@dataclass(frozen=True)
class Intervals:
    """For the scores on one board."""

    bootstrap: Bootstrap

    @cached_property
    def obstacle(self) -> str:
        """Why there are none, as a sentence for students. Empty if there are."""
        metric, part, blocks = self.bootstrap.metric, self.bootstrap.part, self.bootstrap.blocks
        if not metric.adds_up:
            if metric.takes is Kind.CLUSTER:
                return (
                    "Clusters are fitted to the very rows that score them, so those rows cannot "
                    "show how much of a score is luck."
                )
            return "This challenge has a metric of its own, whose luck the site cannot measure."
        if len(part.rows) < LEAST_ROWS:
            return f"It takes at least {LEAST_ROWS} rows to tell how much of a score is luck."
        if blocks and round(blocks) < LEAST_BLOCKS:
            if part.groups is None:
                return "A forecast's errors come in runs, and these rows hold too few of them."
            return "Rows of one group are alike, and these rows come from too few groups."
        if metric.shares and self._has_thin_class():
            return (
                f"{metric.title} judges a class by its own rows, and a class has too few here: an "
                "interval would miss far more often than it claims."
            )
        return ""

    def around(self, score: float, draws: Array) -> Interval:
        """Rounded to two digits of its width: more would be noise, and would tell of labels."""
        shares = self.bootstrap.metric.shares
        low, high = self._wilson(score, draws) if shares else self._percentiles(draws)
        low, high = min(low, score), max(high, score)
        if low == high:
            return low, high
        digits = 1 - math.floor(math.log10(high - low))
        step = 10.0**-digits
        low, high = round(low, digits), round(high, digits)
        # Rounding must not leave the score outside.
        return round(low - step * (low > score), digits), round(
            high + step * (high < score), digits
        )

    def _wilson(self, share: float, draws: Array) -> Interval:
        """On as many rows as its standard error is worth. Percentiles would call 30 of 30 sure."""
        variance = self.bootstrap.standard_error(draws) ** 2
        rows = self._rows_behind_a_share
        if variance > _ROUNDING and 0 < share < 1:
            rows = share * (1 - share) / variance
        elif share in (0, 1):
            # No share varies more than a half does, so one that varies here rests on few rows.
            rows = min(rows, self.bootstrap.blocks or rows, 0.25 / variance if variance else rows)
        pull = self._reach**2 / rows
        centre = (share + pull / 2) / (1 + pull)
        half = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
        return max(0.0, centre - half), min(1.0, centre + half)

    def _percentiles(self, draws: Array) -> Interval:
        """Further out where the draws come from few blocks."""
        beyond = tail(self._reach * widening(self.bootstrap.blocks), None)
        low, high = np.quantile(draws[np.isfinite(draws)], [beyond, 1 - beyond])
        return float(low), float(high)

    @cached_property
    def _reach(self) -> float:
        return critical_value(_TAIL, self.bootstrap.blocks)

    @cached_property
    def _shares(self) -> Array:
        assert self.bootstrap.metric.shares
        return self.bootstrap.metric.shares(self.bootstrap.part.truth)

    @cached_property
    def _rows_behind_a_share(self) -> float:
        """A mean of several shares is as certain as one share on this many rows."""
        sizes = _sizes(self._shares)
        return float(len(sizes) ** 2 / (1 / sizes).sum())

    def _has_thin_class(self) -> bool:
        sizes, groups = _sizes(self._shares), self.bootstrap.part.groups
        if not len(sizes) or sizes.min() < LEAST_ROWS_OF_A_CLASS:
            return True
        if groups is None:
            return False
        pairs = np.unique(self._shares.astype(np.int64) * len(groups) + groups)
        return bool(_sizes(pairs // len(groups)).min() < LEAST_BLOCKS)


def _sizes(shares: Array) -> Array:
    sizes = np.bincount(shares[shares >= 0])
    return sizes[sizes > 0]
