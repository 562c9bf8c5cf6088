"""Columns that give the target away by where they are empty or filled."""

from collections.abc import Iterator

import numpy as np
from scipy.special import bdtr

from grader.design.fields import Field
from grader.design.target import Target
from grader.metrics.metric import Array
from grader.wording import quote

_SHARE_OF_USUAL_EXCEPTIONS = 0.1
_BY_CHANCE = 1e-6
_TELLING_SHARE = 0.02


def tells_by_gaps(field: Field, target: Target) -> str:
    """Why it does, or nothing."""
    if not field.gaps.any() or field.gaps.all():
        return ""
    for state, side in (("filled", ~field.gaps), ("empty", field.gaps)):
        rows = int(side.sum())
        for outcome, holds in _outcomes(target, side):
            exceptions, usual = np.count_nonzero(side & ~holds), 1 - holds.mean()
            are_few = exceptions <= _SHARE_OF_USUAL_EXCEPTIONS * usual * rows
            if are_few and bdtr(exceptions, rows, usual) < _BY_CHANCE:
                return (
                    f"Where it is {state}, the target is {outcome} in {rows - exceptions:,} of "
                    f"{rows:,} rows, against {1 - usual:.0%} of all rows. It may have been "
                    "recorded after the outcome."
                )
    return ""


def _outcomes(target: Target, side: Array) -> Iterator[tuple[str, Array]]:
    """What the rows of one side might share, with a mask of all rows that have it."""
    values = target.values
    if target.classes:
        commonest = np.bincount(values[side]).argmax()
        yield quote(target.classes.names[commonest]), values == commonest
        return
    # A few failed readings, stored as a gap here and a placeholder there, tell of no other row.
    if side.mean() < _TELLING_SHARE:
        return
    middle = np.quantile(values[side], 0.5, method="lower")
    yield f"{middle:g}", values == middle
    # As many of the lowest and of the highest values as the side has rows.
    low, high = np.quantile(values, [side.mean(), 1 - side.mean()], method="nearest")
    yield f"at most {low:g}", values <= low
    yield f"at least {high:g}", values >= high
