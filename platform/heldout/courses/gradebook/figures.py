"""How a class did: the spread of its points, and the cases that it failed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from statistics import fmean, median

from heldout.courses.marking.cells import Cell, State
from heldout.courses.marking.lines import Line
from heldout.courses.models import Part

MOST_CASES = 5
# A bar for each twentieth of the points, and one for none. The rest is in the chart's own units.
_STEPS, _STEP_WIDTH, _HEIGHT = 20, 10, 48


@dataclass(frozen=True)
class Bar:
    about: float
    students: int
    x: int
    height: float


@dataclass(frozen=True)
class Distribution:
    students: int
    most: float
    mean: float
    median: float
    bars: list[Bar]

    @property
    def mean_x(self) -> float:
        return self._x(self.mean)

    @property
    def median_x(self) -> float:
        return self._x(self.median)

    def _x(self, points: float) -> float:
        return round(points / self.most * _STEPS * _STEP_WIDTH, 1)


@dataclass(frozen=True)
class FailedCase:
    name: str
    is_hidden: bool
    students: int
    out_of: int


def distribution(points: Sequence[Decimal], possible: Decimal) -> Distribution | None:
    if not (values := list(map(float, points))):
        return None
    most = max(float(possible), *values) or 1.0
    counts = Counter(round(value / most * _STEPS) for value in values)
    tallest = max(counts.values())
    bars = [
        Bar(
            most * step / _STEPS,
            students,
            step * _STEP_WIDTH,
            max(1.0, round(students / tallest * _HEIGHT, 1)),
        )
        for step, students in sorted(counts.items())
    ]
    return Distribution(len(values), most, fmean(values), median(values), bars)


def part_distribution(part: Part, lines: Sequence[Line]) -> Distribution | None:
    cells = (line.cells[part] for line in lines)
    return distribution(
        [cell.points or Decimal(0) for cell in cells if _has_mark(cell)], part.points
    )


def total_distribution(lines: Sequence[Line], possible: Decimal) -> Distribution | None:
    marked = (line for line in lines if all(map(_has_mark, line.cells.values())))
    return distribution([line.so_far for line in marked], possible)


def _has_mark(cell: Cell) -> bool:
    return cell.is_settled or cell.state == State.PROVISIONAL


def failed_cases(part: Part, lines: Sequence[Line]) -> list[FailedCase]:
    """Each student counts once, with the attempt that gives their mark."""
    if part.exercise is None:
        return []
    counting = [pk for line in lines if (pk := line.cells[part].submission_id)]
    failed = part.handins.filter(pk__in=counting).values_list("failed_cases", flat=True)
    counts = Counter(name for names in failed for name in names)
    return [
        FailedCase(name, name in part.exercise.hidden_cases, students, len(counting))
        for name, students in sorted(counts.items(), key=lambda each: (-each[1], each[0]))
    ][:MOST_CASES]
