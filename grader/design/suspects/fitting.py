"""Linear fits that gaps and a few wrong values do not upset.

A residual is the share of the target's variance that a fit leaves unexplained.
"""

import numpy as np

from grader.metrics.metric import Array

FEWEST_ROWS = 15
_TAIL = 0.05
_REFITS = 3
_HOPELESS = 0.5
_COLLINEAR = 1e-9


def without_tails(values: Array) -> Array:
    """With gaps for each column's extremes, such as a -999 for "unknown"."""
    table = values.reshape(len(values), -1)
    ordered, filled = np.sort(table, axis=0), np.count_nonzero(~np.isnan(table), axis=0)
    cut, columns = (filled * _TAIL).astype(np.intp), np.arange(table.shape[1])
    is_inside = (ordered[cut, columns] <= table) & (table <= ordered[filled - cut - 1, columns])
    return np.where(is_inside, table, np.nan).reshape(values.shape)


def residual(table: Array, truth: Array, trimmed: float) -> float:
    """On the complete rows, less the share that fits worst."""
    both = np.column_stack([table, truth])
    both = both[~np.isnan(both).any(axis=1)]
    if len(both) < FEWEST_ROWS:
        return 1
    kept = ~np.isnan(without_tails(both)).any(axis=1) if trimmed else np.ones(len(both), dtype=bool)
    both = _standardised(both)
    table, truth = np.column_stack([both[:, :-1], np.ones(len(both))]), both[:, -1]
    for _ in range(_REFITS):
        errors = np.square(table @ np.linalg.lstsq(table[kept], truth[kept])[0] - truth)
        kept = errors <= np.quantile(errors, 1 - trimmed, method="higher")
        if not np.ptp(truth[kept]):
            return 1
        if (left := float(errors[kept].mean() / truth[kept].var())) > _HOPELESS:
            break
    return left


def pair_residuals(table: Array, truth: Array, most_leads: int) -> tuple[Array, Array, Array]:
    """The strongest columns, their residuals with every column, and each column's alone.

    All pairs are fitted at once from sums over the rows where both are filled.
    """
    filled = (~np.isnan(table) & ~np.isnan(truth)[:, None]).astype(float)
    x = np.nan_to_num(_standardised(table)) * filled
    y = np.nan_to_num(_standardised(truth[:, None]))
    with np.errstate(all="ignore"):
        rows, sum_x, sum_y = filled.sum(axis=0), x.sum(axis=0), (y * filled).sum(axis=0)
        xy = (x * y).sum(axis=0) - sum_x * sum_y / rows
        xx = (x * x).sum(axis=0) - sum_x**2 / rows
        yy = (y * y * filled).sum(axis=0) - sum_y**2 / rows
        alone = np.where((xx > _COLLINEAR) & (yy > _COLLINEAR), 1 - xy**2 / (xx * yy), 1)

        leads = alone.argsort(kind="stable")[:most_leads]
        a, has_a = x[:, leads].T, filled[:, leads].T
        rows, sum_a, sum_b, sum_y = has_a @ filled, a @ filled, has_a @ x, (has_a * y.T) @ filled
        aa = (a * a) @ filled - sum_a**2 / rows
        bb = has_a @ (x * x) - sum_b**2 / rows
        yy = (has_a * y.T**2) @ filled - sum_y**2 / rows
        ab = a @ x - sum_a * sum_b / rows
        ay = (a * y.T) @ filled - sum_a * sum_y / rows
        by = has_a @ (x * y) - sum_b * sum_y / rows
        determinant = aa * bb - ab**2
        explained = (bb * ay**2 - 2 * ab * ay * by + aa * by**2) / (determinant * yy)
    is_sound = (rows >= FEWEST_ROWS) & (np.minimum(np.minimum(aa, bb), yy) > _COLLINEAR)
    return leads, np.where(is_sound & (determinant > _COLLINEAR * aa * bb), 1 - explained, 1), alone


def _standardised(table: Array) -> Array:
    filled = np.count_nonzero(~np.isnan(table), axis=0).clip(1)
    centred = table - np.nansum(table, axis=0) / filled
    spreads = np.sqrt(np.nansum(centred**2, axis=0) / filled)
    return np.asarray(centred / np.where(spreads, spreads, 1))
