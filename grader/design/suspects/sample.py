"""The rows on which columns are compared with the target."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from grader.design.fields import Field
from grader.design.splitting.duplicates import are_coincidences, patterns
from grader.design.target import Target
from grader.metrics.metric import Array

_ROWS = 5_000
_ROWS_A_CLASS = 20


@dataclass(frozen=True, eq=False)
class Sample:
    rows: Array
    """In random order."""
    units: Array
    """For each, a code that it shares with the rows that the split keeps beside it."""

    def independent(self, field: Field) -> Array:
        """The filled rows, less those that a model could predict from a copy or their own group."""
        values = field.values[self.rows]
        kept = ~np.isnan(values)
        if self.units.max() + 1 < len(self.units):
            pairs = pd.factorize(values)[0] * len(self.units) + self.units
            kept &= ~pd.Index(pairs).duplicated()
        return np.asarray(self.rows[kept])


def draw_sample(target: Target, fields: Sequence[Field], groups: Field | None) -> Sample:
    # The same for every draw of the split, so that a column's verdict never changes with it.
    rows = np.random.default_rng(0).permutation(len(target.values))
    is_taken = np.arange(len(rows)) < _ROWS
    if target.classes:
        classes = pd.Series(target.values[rows])
        is_taken |= classes.groupby(classes).cumcount().to_numpy() < _ROWS_A_CLASS
    rows = rows[is_taken]
    if groups:
        return Sample(rows, pd.factorize(groups.values[rows])[0])
    values = [field.values[rows] for field in fields]
    codes = patterns(values, len(rows))
    return Sample(rows, np.arange(len(rows)) if are_coincidences(codes, values) else codes)
