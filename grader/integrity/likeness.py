"""How far apart files are, and whether two of them share what no other has."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from grader.integrity.sheet import Sheet
from grader.metrics.metric import Array

# Of the rows. A pair must differ from every other file on this many, and on each other on at most
# the last share. Numbers count in part, so their figures are smaller.
_LEAST_ROWS, _LEAST_SHARE, _FARTHEST_SHARE = 10, 0.005, 0.06
_LEAST_ROWS_OF_NUMBERS, _LEAST_SHARE_OF_NUMBERS = 1, 0.002
# Where one file departs from a third, its copy goes all the way along. Another model goes half.
_FOLLOWS = (0.93, 1.07)
# Of the distance to the nearest other file.
_JITTER = 0.05
_LINES_AT_ONCE = 250


class Likeness:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.rows = sheet, sheet.rows
        self.values = self.rows.comparable(sheet.values)
        size = len(self.rows)
        if self.rows.hold_numbers:
            self.least = max(_LEAST_ROWS_OF_NUMBERS, _LEAST_SHARE_OF_NUMBERS * size)
        else:
            self.least = max(_LEAST_ROWS, _LEAST_SHARE * size)
        self.farthest = _FARTHEST_SHARE * size

    def distance(self, one: Array, others: Array) -> Array:
        """In rows. A number counts by its square, and as a whole row from a usual error on."""
        if not self.rows.hold_numbers:
            return np.asarray(np.count_nonzero(one != others, axis=-1))
        apart = np.minimum(np.abs(one - others), self.usual_error) / self.usual_error
        return np.asarray((apart * apart).sum(axis=-1))

    def stand_apart(self, one: Array, other: Array, outsiders: Array) -> bool:
        """Whether both differ from each outsider, and in the same way."""
        between = self.distance(one, other)
        first, second = self.distance(one, outsiders), self.distance(other, outsiders)
        nearer = np.minimum(first, second)
        if between > self.farthest or nearer.min() < self.least:
            return False
        if self.rows.hold_numbers and not self._is_retouched(one, other, between / nearer.min()):
            return False
        # The law of cosines gives how much of the nearer one's departure the other shares.
        follows = (first + second - between) / (2 * nearer)
        # Among a few rows, one or two may have been changed by chance.
        slack = 0 if self.rows.hold_numbers else 1 / nearer
        return bool(((follows + slack >= _FOLLOWS[0]) & (follows <= _FOLLOWS[1])).all())

    def _is_retouched(self, one: Array, other: Array, nearness: float) -> bool:
        """Two models on the same columns are close too, but differ more and in every row."""
        apart = np.abs(one - other)
        steps = [np.diff(np.unique(values)) for values in (one, other)]
        grid = max((float(step.min()) for step in steps if len(step)), default=0)
        beyond_rounding = np.count_nonzero(apart > 0.51 * grid + 1e-3 * self.usual_error)
        return bool(beyond_rounding <= self.farthest or nearness <= _JITTER)

    def neighbours(self, teams: int) -> Iterator[tuple[int, list[int]]]:
        """For each standing file, the nearest file of each of the nearest other teams."""
        files = self.sheet.files
        owners = np.array([file.team for file in files])
        is_baseline = np.array([file.baseline for file in files])
        points = self._points()
        lengths = np.einsum("ij,ij->i", points, points)
        standing = self.sheet.standing
        for start in range(0, len(standing), _LINES_AT_ONCE):
            lines = standing[start : start + _LINES_AT_ONCE]
            for line, far in zip(lines, lengths - 2 * points[lines] @ points.T, strict=True):
                order = np.argsort(far, kind="stable")
                order = order[(owners[order] != owners[line]) & ~is_baseline[order]]
                firsts = np.sort(np.unique(owners[order], return_index=True)[1])[:teams]
                near = order[firsts]
                exact = self.distance(self.values[line], self.values[near])
                yield line, near[np.argsort(exact, kind="stable")].tolist()

    @cached_property
    def usual_error(self) -> float:
        errors = np.abs(self._typical - self.rows.truth)
        return float(errors.mean() or self.rows.truth.std() or 1)

    @cached_property
    def _typical(self) -> Array:
        return np.asarray(np.median(self.values[self.sheet.leading[:_LINES_AT_ONCE]], axis=0))

    def _points(self) -> Array:
        """Whose straight distances follow `distance`, so that one matrix product gives them all."""
        points = np.empty(self.values.shape, dtype=np.float32)
        columns = np.arange(len(self.rows))
        signs = np.random.default_rng(0).choice(np.float32([-1, 1]), (len(columns), 128))
        signs[:, 1] = -signs[:, 0]
        for point, values in zip(points, self.values, strict=True):
            if self.rows.hold_numbers:
                # Flatter far out, or one wild number would outweigh all the other rows.
                point[:] = np.log1p(np.abs(apart := (values - self._typical) / self.usual_error))
                np.copysign(np.minimum(point, 2), apart, out=point)
            else:
                point[:] = signs[columns, values.astype(int) % signs.shape[1]]
        return points
