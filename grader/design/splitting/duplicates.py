"""Rows that are equal in every published feature."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from grader.metrics.metric import Array

_FEWEST_PATTERNS = 20
_TWINS_BY_CHANCE = 2


def patterns(features: Sequence[Array], rows: int) -> Array:
    """A code for each row, which equal rows share. The codes count from 0 without gaps."""
    if not features:
        return np.zeros(rows, dtype=np.intp)
    table = pd.DataFrame(dict(enumerate(features)), copy=False)
    return pd.factorize(pd.util.hash_pandas_object(table, index=False))[0]


def are_coincidences(codes: Array, features: Sequence[Array]) -> bool:
    """With a few columns of few values, equal rows are different cases that look alike."""
    different = codes.max() + 1
    if different == len(codes):
        return False
    if different < min(_FEWEST_PATTERNS, len(codes) / 2):
        return True
    twins = len(codes) - 1.0
    for values in features:
        sizes = pd.Series(values).value_counts(dropna=False, sort=False).to_numpy()
        twins *= (sizes * (sizes - 1)).sum() / (len(codes) * (len(codes) - 1))
        if twins < _TWINS_BY_CHANCE:
            return False
    return True
