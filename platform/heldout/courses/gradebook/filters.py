"""Narrowing a class down: by section, by a search, and by what sets a student apart."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from urllib.parse import urlencode

from heldout.courses import names
from heldout.courses.marking.cells import State
from heldout.courses.marking.lines import Line
from heldout.courses.models import Enrolment

FLAGS = {
    **{state.name.lower(): state.value for state in State if state != State.GRADED},
    "late": "Late",
    "asked": "Open regrade request",
    "unsettled": "No total yet",
    "by_code": "Came by the join code",
    "unclaimed": "On the roster, without an account",
}


@dataclass(frozen=True)
class Filters:
    section: str = ""
    search: str = ""
    show: str = ""

    @classmethod
    def of(cls, query: Mapping[str, object]) -> Filters:
        section, search, show = (str(query.get(name, "")) for name in ("section", "search", "show"))
        return cls(section, search[:200].strip(), show if show in FLAGS else "")

    @property
    def query(self) -> str:
        return urlencode({name: value for name, value in vars(self).items() if value})

    def in_section(self, student: Enrolment) -> bool:
        return self.section in ("", student.section)

    def finds(self, student: Enrolment) -> bool:
        known = (student.name, student.student_id, student.login, student.email)
        return names.finds(self.search, *known)


def flags_of(line: Line, asked: Collection[int]) -> set[str]:
    """`asked` holds the enrolments with an open regrade request."""
    student, cells = line.enrolment, line.cells.values()
    others = {
        "late": any(cell.penalty for cell in cells),
        "asked": student.pk in asked,
        "unsettled": line.total is None,
        "by_code": not student.from_roster,
        "unclaimed": student.user_id is None,
    }
    return {cell.state.name.lower() for cell in cells} | {name for name in others if others[name]}


def sections_of(students: Iterable[Enrolment]) -> list[str]:
    return sorted({each.section for each in students} - {""}, key=str.casefold)
