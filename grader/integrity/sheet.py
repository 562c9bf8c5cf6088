"""Everyone's predictions for one sample of the rows, in a form that can be compared."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from grader.integrity.findings import File
from grader.metrics.metric import Array, Kind
from grader.solution import Part, Solution
from grader.tasks import TASKS

_CELLS = 20_000_000
_FEWEST_ROWS, _MOST_ROWS = 5_000, 20_000
# Sums of squares stay finite in single precision.
_LARGEST = 1e15


@dataclass(frozen=True)
class Rows:
    """Public and private rows in turn, so that any first few are a sample of both."""

    solution: Solution
    positions: Array
    is_public: Array
    truth: Array
    units: Array
    """Rows of one board that share a unit are not independent: a group, or a stretch of time."""

    @classmethod
    def sample(cls, solution: Solution, files: int) -> Rows:
        rng = np.random.default_rng(solution.public.truth.seed)
        parts = [part for part in (solution.public, solution.private) if part]
        turns = np.concatenate([rng.permutation(len(part.rows)) for part in parts])
        size = min(max(_CELLS // max(files, 1), _FEWEST_ROWS), _MOST_ROWS)
        kept = np.argsort(turns, kind="stable")[:size]
        truth = np.concatenate([part.truth.values for part in parts])[kept]
        if solution.metrics[0].takes is Kind.PROBABILITY and len(solution.classes) == 2:
            truth = truth == solution.public.truth.positive
        positions = np.concatenate([part.rows for part in parts])[kept]
        units = np.concatenate([_units(solution, part) for part in parts])[kept]
        return cls(solution, positions, kept < solution.public_rows, _single(truth), units)

    def __len__(self) -> int:
        return len(self.positions)

    def head(self, rows: int) -> Rows:
        names = ("positions", "is_public", "truth", "units")
        return replace(self, **{name: getattr(self, name)[:rows] for name in names})

    @property
    def kind(self) -> Kind:
        return self.solution.metrics[0].takes

    @property
    def hold_numbers(self) -> bool:
        two_classes = len(self.solution.classes) == 2
        return self.kind is Kind.NUMBER or (self.kind is Kind.PROBABILITY and two_classes)

    def cut(self, predictions: Array) -> Array:
        """From all test rows. Of several classes' probabilities, the likeliest class is kept."""
        values = predictions[self.positions]
        return _single(values.argmax(axis=1) if values.ndim == 2 else values)

    def comparable(self, values: Array) -> Array:
        """Clusters' names mean nothing. Whether a row is with its partner does."""
        if self.kind is not Kind.CLUSTER:
            return values
        return _single(values == values[..., self._partners])

    def errors(self, values: Array) -> Array:
        given, truth = self.comparable(values), self.comparable(self.truth)
        return np.abs(given - truth) if self.hold_numbers else _single(given != truth)

    @cached_property
    def _partners(self) -> Array:
        partners = np.arange(len(self))
        for board in (self.is_public, ~self.is_public):
            partners[board] = np.roll(partners[board], 1)
        return partners


@dataclass(frozen=True)
class Sheet:
    rows: Rows
    files: Sequence[File]
    """Team by team."""
    values: Array
    """A line for each file."""

    @classmethod
    def read(cls, solution: Solution, files: Sequence[File], load: Callable[[int], Array]) -> Sheet:
        rows = Rows.sample(solution, len(files))
        files = sorted(files, key=lambda file: (file.team, file.submission))
        values = np.empty((len(files), len(rows)), dtype=np.float32)
        for line, file in zip(values, files, strict=True):
            line[:] = rows.cut(load(file.submission))
        return cls(rows, files, values)

    def head(self, rows: int) -> Sheet:
        return Sheet(self.rows.head(rows), self.files, self.values[:, :rows])

    def merit(self, score: float) -> float:
        return score if self.rows.solution.metrics[0].higher_is_better else -score

    @cached_property
    def baselines(self) -> list[int]:
        return [line for line, file in enumerate(self.files) if file.baseline]

    @cached_property
    def standing(self) -> list[int]:
        return [line for line, file in enumerate(self.files) if file.stands and not file.baseline]

    @cached_property
    def leading(self) -> list[int]:
        """Each team's best on the public board, from the first place down."""
        best: dict[int, int] = {}
        for line in sorted(self.standing, key=lambda line: -self.merit(self.files[line].public)):
            best.setdefault(self.files[line].team, line)
        return list(best.values())


def standard_error(values: Array, units: Array) -> float:
    """Of the mean. Never less than if the rows were independent."""
    deviations = values.astype(float) - values.mean()
    by_unit = np.bincount(units, deviations)
    return math.sqrt(max(deviations @ deviations, by_unit @ by_unit)) / len(values)


def _units(solution: Solution, part: Part) -> Array:
    rows = np.arange(len(part.rows))
    if TASKS[solution.rules.task].in_time_order:
        return rows // math.isqrt(len(rows))
    return rows if part.groups is None else part.groups


def _single(values: Array) -> Array:
    return np.asarray(values, dtype=float).clip(-_LARGEST, _LARGEST).astype(np.float32)
