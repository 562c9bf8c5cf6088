"""An assignment's marks, a line for each student. Its queries do not grow with the class."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from challenges.models import Submission
from heldout.courses.marking.cells import Cell, State, graded, nothing
from heldout.courses.marking.challenges import challenge_cells
from heldout.courses.marking.deadlines import Calendar, Dates
from heldout.courses.marking.exercises import Sent, exercise_cell
from heldout.courses.models import Assignment, Enrolment, Handin, Mark, Part
from heldout.courses.names import by_name


@dataclass(frozen=True)
class Line:
    enrolment: Enrolment
    dates: Dates
    cells: dict[Part, Cell]
    """In the parts' order."""

    @property
    def so_far(self) -> Decimal:
        return sum((cell.points for cell in self.cells.values() if cell.points), Decimal(0))

    @property
    def total(self) -> Decimal | None:
        """None while any part is unsettled, since a sum would count that part as a zero."""
        return self.so_far if all(cell.is_settled for cell in self.cells.values()) else None


class _Given(NamedTuple):
    """What a cell needs of a Mark."""

    points: Decimal | None
    comment: str
    handin_id: int | None


def parts_of(assignment: Assignment) -> list[Part]:
    return list(assignment.parts.select_related("exercise", "challenge__revision"))


def possible(parts: Sequence[Part]) -> Decimal:
    return sum((part.points for part in parts if not part.bonus), Decimal(0))


def students_of(course_id: int | None) -> list[Enrolment]:
    return by_name(Enrolment.objects.filter(course=course_id, dropped=False))


def class_lines(
    assignment: Assignment, parts: Sequence[Part], only: Sequence[Enrolment] | None = None
) -> list[Line]:
    """For staff: of the whole class, or of `only` a few."""
    return _lines(assignment, parts, only, by_hand=True)


def staff_line(assignment: Assignment, parts: Sequence[Part], enrolment: Enrolment) -> Line:
    return class_lines(assignment, parts, [enrolment])[0]


def own_line(assignment: Assignment, parts: Sequence[Part], enrolment: Enrolment) -> Line:
    """All that a student may see. What people have decided waits for the release."""
    return _lines(assignment, parts, [enrolment], by_hand=assignment.is_released)[0]


def _lines(
    assignment: Assignment,
    parts: Sequence[Part],
    only: Sequence[Enrolment] | None,
    *,
    by_hand: bool,
) -> list[Line]:
    students = students_of(assignment.course_id) if only is None else only
    users = None if only is None else [each.user_id or 0 for each in only]
    calendar = Calendar(assignment)
    sent = _sent(parts, users)
    marks = _marks(parts, only) if by_hand else {}
    of_teams = {
        part.pk: challenge_cells(part, calendar, users)
        for part in parts
        if part.kind == Part.Kind.CHALLENGE
    }

    def cell(part: Part, student: Enrolment, dates: Dates) -> Cell:
        if override := marks.get((part.pk, student.pk, True)):
            return Cell(State.OVERRIDDEN, override.points, comment=override.comment)
        if part.pk in of_teams:
            return of_teams[part.pk](student.user_id, dates)
        theirs = sent.get((part.pk, student.user_id), ())
        in_time = [each for each in theirs if dates.admits(each.submission__received_at)]
        if part.is_marked_by_hand:
            return _marked_cell(part, in_time, marks.get((part.pk, student.pk, False)), dates)
        return exercise_cell(part, in_time, dates)

    dated = ((student, calendar.of(student)) for student in students)
    return [
        Line(student, dates, {part: cell(part, student, dates) for part in parts})
        for student, dates in dated
    ]


def _marked_cell(part: Part, answers: Sequence[Sent], mark: _Given | None, dates: Dates) -> Cell:
    """The last answer counts. A check-off that nobody has entered is no zero."""
    last = answers[-1] if answers else None
    if mark and mark.points is not None and mark.handin_id == (last and last.pk):
        if last is None:
            return Cell(State.GRADED, mark.points, comment=mark.comment)
        cell = graded(mark.points, dates, last.pk, last.submission__received_at)
        return replace(cell, comment=mark.comment)
    if last:
        return Cell(State.TO_MARK, None, dates.penalty(last.submission__received_at), last.pk)
    return Cell(State.TO_MARK) if part.kind == Part.Kind.CHECKOFF else nothing(dates)


def _sent(
    parts: Sequence[Part], users: list[int] | None
) -> dict[tuple[int, int | None], list[Sent]]:
    """By part and user, oldest first."""
    handins = Handin.objects.filter(part__in=parts).exclude(submission__kind=Submission.Kind.CHECK)
    if users is not None:
        handins = handins.filter(user__in=users)
    found: dict[tuple[int, int | None], list[Sent]] = defaultdict(list)
    for each in map(Sent._make, handins.order_by("pk").values_list(*Sent._fields)):
        found[each.part_id, each.user_id].append(each)
    return found


def _marks(
    parts: Sequence[Part], only: Sequence[Enrolment] | None
) -> dict[tuple[int, int, bool], _Given]:
    """Those that hold, by part, enrolment and whether they are overrides."""
    marks = Mark.objects.filter(part__in=parts)
    if only is not None:
        marks = marks.filter(enrolment__in=[each.pk or 0 for each in only])
    rows = marks.values_list("part", "enrolment", "is_override", *_Given._fields)
    latest = {row[:3]: _Given._make(row[3:]) for row in rows}
    return {key: mark for key, mark in latest.items() if mark.points is not None}
