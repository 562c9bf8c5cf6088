"""Where one student stands with one part."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from enum import StrEnum

from challenges.models import Submission
from heldout.courses.marking.deadlines import Dates


class State(StrEnum):
    OPEN = "Nothing handed in yet"
    MISSING = "Nothing handed in"
    WAITING = "Being graded"
    TO_MARK = "Not marked yet"
    UNGRADED = "Could not be graded"
    PROVISIONAL = "Provisional"
    GRADED = "Graded"
    OVERRIDDEN = "Overridden"


@dataclass(frozen=True)
class Cell:
    state: State
    points: Decimal | None = None
    """After any penalty. Unless the cell is settled, they are only the best so far."""
    penalty: int = 0
    submission_id: int | None = None
    """The one that counts."""
    comment: str = ""
    """A marker's comment, an override's reason, or why it could not be graded."""

    @property
    def is_settled(self) -> bool:
        return self.state in (State.MISSING, State.GRADED, State.OVERRIDDEN)


def graded(points: Decimal, dates: Dates, submission_id: int, received_at: datetime) -> Cell:
    kept = dates.less_penalty(points, received_at)
    return Cell(State.GRADED, kept, dates.penalty(received_at), submission_id)


def nothing(dates: Dates) -> Cell:
    return Cell(State.MISSING, Decimal(0)) if dates.is_over else Cell(State.OPEN)


def best_of(cells: Iterable[Cell], others: Collection[str], most: Decimal, dates: Dates) -> Cell:
    """`others` are the statuses of what was sent in time, but has no points."""
    best = max(cells, key=lambda cell: (cell.points, -(cell.submission_id or 0)), default=None)
    so_far = best or Cell(State.OPEN)
    if any(status in others for status in Submission.WAITING):
        return replace(so_far, state=State.WAITING)
    if Submission.Status.FAILED in others and so_far.points != most:
        return replace(so_far, state=State.UNGRADED, comment="The site failed at a submission.")
    if best is None and others:
        return Cell(State.UNGRADED, comment="Nothing that was sent could be counted.")
    return best or nothing(dates)
