"""Several assignments side by side, for a course's gradebook and for exports."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from heldout.courses.marking.lines import Line, class_lines, parts_of, possible
from heldout.courses.models import Assignment, Course, Enrolment, Part


@dataclass(frozen=True)
class Column:
    assignment: Assignment
    parts: list[Part]
    possible: Decimal


@dataclass(frozen=True)
class Row:
    student: Enrolment
    lines: list[Line]
    """One for each column."""

    @property
    def so_far(self) -> Decimal:
        return sum((line.so_far for line in self.lines), Decimal(0))

    @property
    def total(self) -> Decimal | None:
        return None if any(line.total is None for line in self.lines) else self.so_far


@dataclass(frozen=True)
class Sheet:
    columns: list[Column]
    rows: list[Row]

    @property
    def possible(self) -> Decimal:
        return sum((column.possible for column in self.columns), Decimal(0))


def graded_assignments(course: Course) -> list[Assignment]:
    return list(course.assignments.filter(published=True).order_by("due_at", "id"))


def sheet_of(assignments: Iterable[Assignment], only: Sequence[Enrolment] | None = None) -> Sheet:
    columns: list[Column] = []
    rows: dict[int, Row] = {}
    for assignment in assignments:
        parts = parts_of(assignment)
        columns.append(Column(assignment, parts, possible(parts)))
        for line in class_lines(assignment, parts, only):
            rows.setdefault(line.enrolment.pk, Row(line.enrolment, [])).lines.append(line)
    # Someone may have joined or left between two assignments.
    return Sheet(columns, [row for row in rows.values() if len(row.lines) == len(columns)])
