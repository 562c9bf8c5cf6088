"""The files that Canvas and Moodle import, and who must be left out of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from heldout.courses.gradebook.sheets import Column, Row, Sheet
from heldout.courses.models import Enrolment
from heldout.courses.people.identifying import suggestions

_CANVAS_STUDENT = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
# Canvas drops a column whose name holds one of these, in just this case.
_CANVAS_TOTALS = re.compile(r"(Current|Final|Override) (Score|Points|Grade|Status)")
# It would take this for the id of one of its own assignments.
_CANVAS_ID = re.compile(r"\((\d+)\)$")


class Omission(StrEnum):
    BY_CODE = "They came by the join code, and are not yet accepted or matched under People"
    NO_IDENTIFIER = "The roster lacks the identifier that this file needs"
    SHARED = "Two rows of the roster have the same identifier"
    TWIN = "Nobody has claimed their row, but they seem to have come by the join code"
    UNSETTLED = "They have no total yet"


@dataclass(frozen=True)
class Importer:
    title: str
    identifiers: Callable[[Enrolment], Sequence[str]]
    table: Callable[[Sequence[Column], Sequence[Row]], Iterator[list[object]]]

    def split(self, sheet: Sheet) -> tuple[list[Row], dict[Omission, list[Enrolment]]]:
        """The rows that go in, and who does not. A blank cell would erase a grade."""
        students = [row.student for row in sheet.rows]
        uses = Counter(key for each in students if each.from_roster for key in self._keys(each))
        twins = set(suggestions(students).values())

        def omission(row: Row) -> Omission | None:
            student, keys = row.student, self._keys(row.student)
            if not student.from_roster:
                return Omission.BY_CODE
            if not keys:
                return Omission.NO_IDENTIFIER
            if any(uses[key] > 1 for key in keys):
                return Omission.SHARED
            if student in twins:
                return Omission.TWIN
            return Omission.UNSETTLED if row.total is None else None

        rows, left_out = [], defaultdict(list)
        for row in sheet.rows:
            if why := omission(row):
                left_out[why].append(row.student)
            else:
                rows.append(row)
        return rows, dict(left_out)

    def _keys(self, student: Enrolment) -> list[tuple[int, str]]:
        values = enumerate(value.strip().casefold() for value in self.identifiers(student))
        # To Moodle's PHP, "0" is as empty as "".
        return [(place, value) for place, value in values if value not in ("", "0")]


def _canvas_identifiers(student: Enrolment) -> list[str]:
    # Canvas would read "12b" as its user 12.
    canvas_id = student.canvas_id if student.canvas_id.isdecimal() else ""
    return [canvas_id, student.student_id, student.login or student.email]


def _canvas_table(columns: Sequence[Column], rows: Sequence[Row]) -> Iterator[list[object]]:
    titles = [
        _CANVAS_ID.sub(r"[\1]", _CANVAS_TOTALS.sub(lambda found: found[0].capitalize(), title))
        for title in (column.assignment.title for column in columns)
    ]
    yield [*_CANVAS_STUDENT, *_distinct(titles, columns, _CANVAS_STUDENT)]
    yield ["Points Possible", "", "", "", "", *(f"{each.possible:.2f}" for each in columns)]
    for row in rows:
        student = row.student
        yield [student.name, *_canvas_identifiers(student), student.section, *_totals(row)]


def _moodle_table(
    heading: str, key: Callable[[Enrolment], str], columns: Sequence[Column], rows: Sequence[Row]
) -> Iterator[list[object]]:
    titles = [column.assignment.title for column in columns]
    yield [heading, "Name", *_distinct(titles, columns, (heading, "Name"))]
    for row in rows:
        yield [key(row.student), row.student.name, *_totals(row)]


def _moodle(heading: str, key: Callable[[Enrolment], str]) -> Importer:
    """One identifier a file, since Moodle gives a row without it to the student above."""
    table = partial(_moodle_table, heading, key)
    return Importer(f"Moodle, by “{heading}”", lambda student: [key(student)], table)


def _distinct(titles: Sequence[str], columns: Sequence[Column], taken: Sequence[str]) -> list[str]:
    uses = Counter([*titles, *taken])
    return [
        f"{title} [{column.assignment.slug}]" if uses[title] > 1 else title
        for title, column in zip(titles, columns, strict=True)
    ]


def _totals(row: Row) -> list[str]:
    return [f"{line.total:.2f}" for line in row.lines]


IMPORTERS = {
    "canvas": Importer("Canvas", _canvas_identifiers, _canvas_table),
    "moodle": _moodle("ID number", lambda student: student.student_id),
    "moodle-email": _moodle("Email address", lambda student: student.email),
    "moodle-username": _moodle("Username", lambda student: student.login),
}
