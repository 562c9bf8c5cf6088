"""The rows on which columns are compared with the target."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from grader.design.fields import Field, Type
from grader.design.splitting.duplicates import originals
from grader.design.target import Target
from grader.metrics.metric import Array

_ROWS = 5_000
_ROWS_A_CLASS = 20
_RARE_VALUE = 0.02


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
        codes = pd.factorize(values, use_na_sentinel=False)[0]
        kept &= ~pd.Index(codes * len(self.units) + self.units).duplicated()
        if field.type is Type.NUMBER and not field.is_whole:
            # A few rows with the very same measurement are likely to be about the same subject.
            is_rare = np.bincount(codes)[codes] <= _RARE_VALUE * len(codes)
            kept &= ~(is_rare & pd.Index(codes).duplicated())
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
    return Sample(rows, originals([field.values[rows] for field in fields], len(rows)))
