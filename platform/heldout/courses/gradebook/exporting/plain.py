"""Everything about everyone, for a spreadsheet."""

from collections.abc import Iterator
from decimal import Decimal

from heldout.courses.gradebook.sheets import Sheet
from heldout.courses.marking.lines import Line
from heldout.courses.models import Enrolment

_STUDENT = ("name", "student ID", "login", "email", "section", "enrolled by")
# No slug holds a space or a colon, so no two columns share a name.
_OF_PART = ("points", "state", "penalty %", "comment")


def table(sheet: Sheet) -> Iterator[list[object]]:
    is_course = len(sheet.columns) > 1
    header: list[object] = [*_STUDENT]
    for column in sheet.columns:
        prefix = f"{column.assignment.slug}: " if is_course else ""
        header += [f"{prefix}{part.slug} {name}" for part in column.parts for name in _OF_PART]
        header += [f"{prefix}total", f"{prefix}possible"]
    yield [*header, "total", "possible"] if is_course else header
    for row in sheet.rows:
        cells = _student(row.student)
        for column, line in zip(sheet.columns, row.lines, strict=True):
            cells += [*_parts(line), _number(line.total), _number(column.possible)]
        yield [*cells, _number(row.total), _number(sheet.possible)] if is_course else cells


def _student(student: Enrolment) -> list[object]:
    by = "roster" if student.user_id else "roster, not claimed"
    names = (student.name, student.student_id, student.login, student.email, student.section)
    return [*names, by if student.from_roster else "join code"]


def _parts(line: Line) -> Iterator[object]:
    for cell in line.cells.values():
        yield _number(cell.points) if cell.is_settled else None
        yield from (cell.state, cell.penalty, cell.comment or None)


def _number(points: Decimal | None) -> float | None:
    return None if points is None else float(points)
