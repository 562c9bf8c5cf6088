"""Rows that are equal in every published feature."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from grader.metrics.metric import Array

_FEWEST_PATTERNS = 20
_ALIKE_BY_CHANCE = 3


def patterns(features: Sequence[Array], rows: int) -> Array:
    """A code for each row, which equal rows share. The codes count from 0 without gaps."""
    if not features:
        return np.zeros(rows, dtype=np.intp)
    table = pd.DataFrame(dict(enumerate(features)), copy=False)
    return pd.factorize(pd.util.hash_pandas_object(table, index=False))[0]


def originals(columns: Sequence[Array], rows: int) -> Array:
    """A code for each row, which only true copies share."""
    codes = patterns(columns, rows)
    return np.arange(rows) if are_coincidences(codes, columns) else codes


def are_coincidences(codes: Array, features: Sequence[Array]) -> bool:
    """With a few columns of few values, equal rows are different cases that look alike."""
    different = codes.max() + 1
    if different == len(codes):
        return False
    if different < min(_FEWEST_PATTERNS, len(codes) / 2):
        return True
    # How many rows would equal a given one if the columns were independent. One row of each
    # pattern gives their shares, since true copies would pass for common values.
    alike = float(len(codes))
    examples = np.flatnonzero(~pd.Index(codes).duplicated())
    for values in features:
        shares = pd.Series(values[examples]).value_counts(normalize=True, dropna=False, sort=False)
        alike *= (shares**2).sum()
        if alike < _ALIKE_BY_CHANCE:
            return False
    return True
