"""Columns from which the target can be worked out: alone, in pairs, or as its parts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from grader.design.fields import Field
from grader.design.suspects.fitting import FEWEST_ROWS, pair_residuals, residual, without_tails
from grader.design.target import Target
from grader.metrics.metric import Array
from grader.wording import quote

_UNEXPLAINED = 0.005
# Of a table's rows, this many may be typed wrongly.
_TRIMMED = 0.05
# Of what the better column leaves alone, a pair must leave less than this.
_GAIN = 0.25
_MOST_LEADS = 200
_MOST_MISSES = 20
_UNEXPLAINED_BY_PARTS = 1e-4
_MOST_PARTS = 200
_MOST_COMPARED = 1_000
_ROWS_COMPARED_FIRST = 20
_EXCEPTIONS = 0.01


@dataclass(frozen=True, eq=False)
class Terms:
    """Columns of numbers and the target, on the sampled rows."""

    fields: Sequence[Field]
    table: Array
    truth: Array
    trimmed: float

    @classmethod
    def of(cls, fields: Sequence[Field], target: Target, rows: Array) -> Terms:
        numbers = [field for field in fields if field.is_ordered]
        table = np.array([field.values[rows] for field in numbers]).reshape(-1, len(rows)).T
        truth = target.field.values if target.field.is_ordered else target.values
        # Without its exceptions, any good predictor of a class would be a perfect one.
        return cls(numbers, table, truth[rows].astype(float), 0 if target.classes else _TRIMMED)

    def logarithms(self) -> Terms:
        """In which a product or a ratio is a sum."""
        table, truth = (np.log(np.abs(np.where(v, v, np.nan))) for v in (self.table, self.truth))
        return Terms(self.fields, table, truth, self.trimmed)

    def fits(self, *columns: int) -> bool:
        return residual(self.table[:, columns], self.truth, self.trimmed) < _UNEXPLAINED


def conversions(terms: Terms) -> Iterator[tuple[Field, str]]:
    for column, field in enumerate(terms.fields):
        if terms.fits(column):
            yield field, "It is the target again, perhaps in another unit."


def parts(terms: Terms) -> Iterator[tuple[Field, str]]:
    """Three or more columns whose sum or mean is the target. Any that stayed would be a part."""
    usable = np.flatnonzero(np.isnan(terms.table).mean(axis=0) < _TRIMMED)[:_MOST_PARTS]
    complete = ~np.isnan(terms.table[:, usable]).any(axis=1) & ~np.isnan(terms.truth)
    table, truth = terms.table[np.ix_(complete, usable)], terms.truth[complete]
    if len(truth) < len(usable) + FEWEST_ROWS:
        return
    spreads = np.where(table.std(axis=0), table.std(axis=0), 1)
    effects = np.linalg.lstsq((table - table.mean(axis=0)) / spreads, truth - truth.mean())[0]
    matter = np.abs(effects) > 0.01 * truth.std()
    total = table[:, matter] @ np.sign(effects[matter])
    if matter.sum() > 2 and residual(total[:, None], truth, terms.trimmed) < _UNEXPLAINED_BY_PARTS:
        fields = [terms.fields[column] for column in usable[matter]]
        for field in fields:
            yield field, f"It is one of {len(fields)} columns that add up to the target."


def pairs(terms: Terms, formula: str, spared: Field | None) -> Iterator[tuple[Field, str]]:
    """Of two columns that give the target together, the one that tells more alone."""
    if len(terms.fields) < 2:
        return
    table, truth = without_tails(terms.table), without_tails(terms.truth)
    leads, together, alone = pair_residuals(table, truth, _MOST_LEADS)
    gains = together / np.minimum(alone[leads, None], alone).clip(1e-12)
    promising = np.flatnonzero(gains < _GAIN)
    gone: set[int] = set()
    misses = 0
    for place in promising[gains.flat[promising].argsort()]:
        lead, partner = divmod(int(place), len(alone))
        pair = sorted((int(leads[lead]), partner), key=lambda column: alone[column])
        if gone.intersection(pair):
            continue
        if terms.fits(*pair):
            stronger, other = pair[::-1] if terms.fields[pair[0]] is spared else pair
            gone.add(stronger)
            name = quote(terms.fields[other].name)
            yield terms.fields[stronger], f"A {formula} of it and {name} gives the target."
        elif (misses := misses + 1) == _MOST_MISSES:
            return


def comparisons(terms: Terms, spared: Field | None) -> Iterator[tuple[Field, str]]:
    """Two classes that say which of two columns is larger, as "late" does of two dates."""
    is_second = terms.truth == terms.truth.max()
    rarer = min(is_second.sum(), (~is_second).sum())
    if len(np.unique(terms.truth)) != 2 or rarer < _ROWS_COMPARED_FIRST:
        return
    table = terms.table[:, :_MOST_COMPARED]
    # A few rows of each class rule out nearly every pair.
    first, second = (table[rows][:_ROWS_COMPARED_FIRST] for rows in (~is_second, is_second))
    are_below = sum(row[:, None] <= row for row in first)
    are_above = sum(row[:, None] >= row for row in second)
    differ = sum(row[:, None] != row for row in (*first, *second))
    enough = 0.8 * _ROWS_COMPARED_FIRST
    candidates = np.argwhere((np.minimum(are_below, are_above) >= enough) & (differ >= enough))
    for one, other in candidates[:_MOST_MISSES].tolist():
        margins = table[:, one] - table[:, other]
        known = ~np.isnan(margins)
        misses = (np.sum((larger != is_second) & known) for larger in (margins > 0, margins >= 0))
        if min(misses) <= _EXCEPTIONS * rarer:
            pair = sorted((one, other), key=lambda c: residual(table[:, [c]], terms.truth, 0))
            stronger, weaker = pair[::-1] if terms.fields[pair[0]] is spared else pair
            name = quote(terms.fields[weaker].name)
            yield terms.fields[stronger], f"Comparing it with {name} gives the target."
