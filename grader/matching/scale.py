"""How large a challenge's values are, which tells predictions from other numbers."""

from dataclasses import dataclass

import numpy as np

from grader.metrics.metric import Array
from grader.outcomes import InputError
from grader.tables.numbers import doubtful_marks
from grader.tables.table import Column
from grader.wording import quote

# Half way between two readings that lie a thousandfold apart.
_WILDLY_OFF = 1000**0.5


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    mean: float
    size: float
    """That of a typical value other than 0, whatever its sign."""

    @classmethod
    def of(cls, values: Array) -> Scale:
        low, high = np.quantile(values, [0.05, 0.95])
        return cls(float(low), float(high), float(values.mean()), _size(values))

    def holds_most(self, values: Array) -> bool:
        return bool(((self.low <= values) & (values <= self.high)).mean() > 0.5)

    def refuse_thousands(self, column: Column, values: Array) -> None:
        """Refuse values that were read with decimals, and fit only as thousands."""
        if self.size < _WILDLY_OFF or not (marked := doubtful_marks(column)).any():
            return
        size = _size(values[marked])
        # Large values of both signs can have a small mean, and predicting it is no mistake.
        is_the_mean = np.isclose(values[marked].mean(), self.mean, rtol=0.01)
        if size * _WILDLY_OFF < self.size < 1000 * size * _WILDLY_OFF and not is_the_mean:
            row = int(marked.argmax())
            raise InputError(
                f"{quote(column[row])} could be {values[row]:g} or {1000 * values[row]:.0f}, and "
                f"the training values are around {self.size:.0f}. Write numbers on that scale, "
                "with no thousands marks."
            )


def _size(values: Array) -> float:
    return float(np.median(np.abs(values[values != 0]))) if values.any() else 0


PROBABILITIES = Scale(low=0, high=1, mean=0.5, size=0.5)
