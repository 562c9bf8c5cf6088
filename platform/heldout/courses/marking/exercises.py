"""An exercise's mark: the best attempt, after its penalty."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from challenges.models import Submission
from heldout.courses.marking.cells import Cell, best_of, graded
from heldout.courses.marking.deadlines import Dates
from heldout.courses.models import Part


class Sent(NamedTuple):
    """What a mark needs of a hand-in. Whole models cost several times as much."""

    part_id: int
    user_id: int
    pk: int
    submission__received_at: datetime
    submission__status: str
    exercise_id: int | None
    share: float | None


def exercise_points(part: Part, share: float) -> Decimal:
    # Rounded first, or a float's last digit could decide a half.
    return part.points * Decimal(f"{share:.12f}")


def exercise_cell(part: Part, attempts: Sequence[Sent], dates: Dates) -> Cell:
    def cells() -> Iterator[Cell]:
        for each in attempts:
            if each.submission__status == Submission.Status.SCORED and each.share is not None:
                points = exercise_points(part, each.share)
                yield graded(points, dates, each.pk, each.submission__received_at)

    statuses = {
        each.submission__status
        if each.exercise_id == part.exercise_id
        else Submission.Status.QUEUED
        for each in attempts
    }
    return best_of(cells(), statuses - {Submission.Status.SCORED}, part.points, dates)
