"""An assignment's marks, a line for each student. Its queries do not grow with the class."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from challenges.models import Submission
from heldout.courses.marking.cells import Cell, State, graded, nothing
from heldout.courses.marking.challenges import challenge_cells
from heldout.courses.marking.deadlines import Calendar, Dates
from heldout.courses.marking.exercises import Sent, exercise_cell
from heldout.courses.models import Assignment, Enrolment, Handin, Mark, Part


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


def parts_of(assignment: Assignment) -> list[Part]:
    return list(assignment.parts.select_related("exercise", "challenge__revision"))


def possible(parts: Sequence[Part]) -> Decimal:
    return sum((part.points for part in parts if not part.bonus), Decimal(0))


def class_lines(assignment: Assignment, parts: Sequence[Part]) -> list[Line]:
    """For staff, by name."""
    students = Enrolment.objects.filter(course=assignment.course_id, dropped=False)
    by_name = sorted(students, key=lambda each: (each.name.casefold(), each.pk))
    return _lines(assignment, parts, by_name, only=None, by_hand=True)


def staff_line(assignment: Assignment, parts: Sequence[Part], enrolment: Enrolment) -> Line:
    return _lines(assignment, parts, [enrolment], only=enrolment, by_hand=True)[0]


def own_line(assignment: Assignment, parts: Sequence[Part], enrolment: Enrolment) -> Line:
    """All that a student may see. What people have decided waits for the release."""
    return _lines(assignment, parts, [enrolment], enrolment, by_hand=assignment.is_released)[0]


def _lines(
    assignment: Assignment,
    parts: Sequence[Part],
    students: Sequence[Enrolment],
    only: Enrolment | None,
    *,
    by_hand: bool,
) -> list[Line]:
    calendar = Calendar(assignment)
    only_user = (only.user_id or 0) if only else None
    sent = _sent(parts, only_user)
    marks = _marks(parts, only) if by_hand else {}
    of_teams = {
        part: challenge_cells(part, calendar, only_user)
        for part in parts
        if part.kind == Part.Kind.CHALLENGE
    }

    def cell(part: Part, student: Enrolment, dates: Dates) -> Cell:
        if override := marks.get((part.pk, student.pk, True)):
            return Cell(State.OVERRIDDEN, override.points, comment=override.comment)
        if part in of_teams:
            return of_teams[part](student.user_id, dates)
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


def _marked_cell(part: Part, answers: Sequence[Sent], mark: Mark | None, dates: Dates) -> Cell:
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


def _sent(parts: Sequence[Part], user_id: int | None) -> dict[tuple[int, int | None], list[Sent]]:
    """By part and user, oldest first."""
    handins = Handin.objects.filter(part__in=parts).exclude(submission__kind=Submission.Kind.CHECK)
    if user_id is not None:
        handins = handins.filter(user=user_id)
    found: dict[tuple[int, int | None], list[Sent]] = defaultdict(list)
    for each in map(Sent._make, handins.order_by("pk").values_list(*Sent._fields)):
        found[each.part_id, each.user_id].append(each)
    return found


def _marks(parts: Sequence[Part], only: Enrolment | None) -> dict[tuple[int, int, bool], Mark]:
    """Those that hold, by part, enrolment and whether they are overrides."""
    marks = Mark.objects.filter(part__in=parts)
    if only:
        marks = marks.filter(enrolment=only.pk or 0)
    latest = {(each.part_id, each.enrolment_id, each.is_override): each for each in marks}
    return {key: mark for key, mark in latest.items() if mark.points is not None}
