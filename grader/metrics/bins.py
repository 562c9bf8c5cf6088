"""Where a metric adds up its rows: all in one bin for a score, and in many for the bootstrap."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Bins:
    size: int = 1
    of_rows: NDArray[np.intp] | None = None
    """Each row's bin. None where there is only one."""

    def sum(self, terms: NDArray[Any]) -> NDArray[Any]:
        if self.of_rows is not None:
            return np.bincount(self.of_rows, terms, self.size)
        # Counting is many times as fast as adding.
        return np.array([np.count_nonzero(terms) if terms.dtype == bool else terms.sum()])

    def count(self, codes: NDArray[Any], kinds: int) -> NDArray[Any]:
        """How often each code occurs, with a row for each bin."""
        cells = codes if self.of_rows is None else self.of_rows * kinds + codes
        return np.bincount(cells, minlength=self.size * kinds).reshape(self.size, kinds)

    def tally(self, rows: int, *sums: NDArray[Any]) -> NDArray[Any]:
        """A column with each bin's share of that many rows, and then the sums."""
        return np.column_stack([[rows] if self.of_rows is None else self._rows, *sums])

    @cached_property
    def _rows(self) -> NDArray[Any]:
        return np.bincount(np.asarray(self.of_rows), minlength=self.size)


WHOLE = Bins()
