"""The normal distribution, or Student's where a standard error rests on few blocks."""

import math
from statistics import NormalDist

from grader.late_imports import LATE_IMPORT


def tail(standard_errors: float, blocks: float | None) -> float:
    """The chance of lying more than that many above the mean."""
    if blocks is None:
        return math.erfc(standard_errors / math.sqrt(2)) / 2
    with LATE_IMPORT:
        from scipy.special import stdtr

    return float(stdtr(blocks - 1, -standard_errors))


def critical_value(chance: float, blocks: float | None) -> float:
    """The inverse of `tail`."""
    if blocks is None:
        return -NormalDist().inv_cdf(chance)
    with LATE_IMPORT:
        from scipy.special import stdtrit

    return -float(stdtrit(blocks - 1, chance))
