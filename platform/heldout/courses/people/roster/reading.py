"""From a file to one entry for each student."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from challenges.teams import cohorts
from grader.outcomes import InputError
from grader.tables.reader import read_table
from grader.tables.table import Table, TooLarge
from grader.wording import count, listing, quote
from heldout.courses.people.identifying import (
    DETAILS,
    LABELS,
    Details,
    Key,
    id_key,
    identifiers,
    name_key,
    name_words,
)
from heldout.courses.people.roster import cells
from heldout.courses.people.roster.columns import columns_of, is_from_canvas

SIZE_LIMIT = 20_000_000

# A student may have a row for each section that they are in, or have left.
_ROWS_EACH = 4
# The reader finds a header below any titles, if it is told one of its names.
_LIKELY_HEADINGS = ("Email", "Student ID", "Name", "Last name", "Surname", "Student name", "ID")
_IDENTIFIERS = {"student_id", "email", "login", "canvas_id"}
_NAMES = {"name", "last_name", "first_name"}
_TEST_LOGIN = re.compile(r"[0-9a-f]{40}")


@dataclass(frozen=True)
class Entry:
    row: int
    details: Details
    has_left: bool = False
    problem: str = ""
    """Why it cannot be imported. Whoever it may be then stays as they are."""

    def __str__(self) -> str:
        own = self.details
        return f"Row {self.row:,} ({quote(own.name or own.student_id or own.email or own.login)})"


@dataclass(frozen=True)
class Roster:
    entries: list[Entry]
    columns: dict[str, str]
    """What each heading that was read stands for."""
    unused: list[str]
    notes: list[str]


def read_roster(raw: bytes) -> Roster:
    table = _table(raw)
    if len(table) > _ROWS_EACH * cohorts.MOST_PEOPLE:
        raise InputError(
            f"The file has {len(table):,} rows, and a course holds {cohorts.MOST_PEOPLE:,} "
            "students. Export this course's alone."
        )
    columns = columns_of(table)
    texts = (map(cells.tidy, column.cells.to_pylist()) for column in columns.values())
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*texts, strict=True)]
    header = {meaning: cells.tidy(column.name) for meaning, column in columns.items()}
    from_canvas, notes = is_from_canvas(table), list(table.notes)
    entries, others = [], []
    for number, row in enumerate(rows, start=1):
        if not any(row.values()) or row == header:  # printed lists repeat it on each page
            continue
        if cells.is_staff(row) or (from_canvas and _is_canvas_filler(row)):
            others.append(cells.name_in(row))
        else:
            entries.append(_entry(number, row))
    if not entries:
        raise InputError("The file lists no students below its header.")
    if others:
        notes.append(f"Left out as no students: {listing(others)}.")
    notes += cells.status_notes({row.get("status", "") for row in rows if row != header})
    people = list(_one_each(entries, notes))
    read = {column.name: LABELS.get(m, m.replace("_", " ")) for m, column in columns.items()}
    return Roster(people, read, [name for name in table.names if name and name not in read], notes)


def _table(raw: bytes) -> Table:
    """The first reading whose header has a name and more, or else the best one."""
    tables, errors = [], []
    for heading in _LIKELY_HEADINGS:
        try:
            tables.append(table := read_table(raw, SIZE_LIMIT, heading))
        except TooLarge:
            raise
        except InputError as error:
            errors.append(error)
            continue
        if _telling_columns(table) > 1:
            return table
    if errors:
        raise errors[0]
    if not _telling_columns(best := max(tables, key=_telling_columns)):
        raise InputError(
            f"No column names the students: the header is {listing(best.names)}. Head the columns "
            "Name, Student ID, Email, Login and Section, as far as the file has them."
        )
    return best


def _telling_columns(table: Table) -> int:
    meanings = columns_of(table).keys()
    return len(meanings) if meanings & (_NAMES | _IDENTIFIERS) else 0


def _is_canvas_filler(row: dict[str, str]) -> bool:
    """Its "Points Possible", or the account through which teachers see a course as students do."""
    name = name_words(cells.name_in(row))
    if name == {"points", "possible"}:
        return True
    is_test = name == {"test", "student"} or bool(_TEST_LOGIN.fullmatch(row.get("login", "")))
    return is_test and not row.get("student_id")


def _entry(number: int, row: dict[str, str]) -> Entry:
    try:
        entry = Entry(number, cells.details_in(row), cells.has_left(row))
    except InputError as error:
        known = {name: row.get(name, "")[:300] for name in DETAILS}
        return Entry(
            number, Details(**known | {"name": cells.name_in(row)[:300]}), problem=str(error)
        )
    if row.keys() & _NAMES and not entry.details.name:
        return replace(entry, problem="It has no name.")
    if row.keys() & _IDENTIFIERS and not identifiers(entry.details):
        return replace(entry, problem="It has no student ID, email or login.")
    return entry


def _one_each(entries: list[Entry], notes: list[str]) -> Iterator[Entry]:
    repeated = []
    for group in _groups([each for each in entries if not each.problem]):
        if len(group) == 1:
            yield group[0]
        elif _are_one_person(group) and (entry := _combined(group)):
            repeated.append(entry.details.name or entry.details.student_id)
            yield entry
        else:
            for each in group:
                other = group[1] if each is group[0] else group[0]
                problem = f"{other} may be the same student. Give each their own ID and email."
                yield replace(each, problem=problem)
    yield from (each for each in entries if each.problem)
    if repeated:
        notes.append(
            f"{count(len(repeated), 'student')} on several rows, read as one with the sections "
            f"that they have not left: {listing(repeated)}."
        )


def _groups(entries: list[Entry]) -> Iterator[list[Entry]]:
    """Those that are tied together by any identifier, or by a name where there is none."""
    keys = {each.row: identifiers(each.details) or [name_key(each.details)] for each in entries}
    bearers: dict[Key, list[Entry]] = defaultdict(list)
    for entry in entries:
        for key in keys[entry.row]:
            bearers[key].append(entry)
    seen = set()
    for entry in entries:
        if entry.row in seen:
            continue
        seen.add(entry.row)
        group = [entry]
        for member in group:  # which grows meanwhile
            for other in (each for key in keys[member.row] for each in bearers.pop(key, ())):
                if other.row not in seen:
                    seen.add(other.row)
                    group.append(other)
        yield group


def _are_one_person(group: list[Entry]) -> bool:
    """Two people may well share a name, so that alone is not enough."""
    told = [
        (
            name_key(own)[1],
            id_key(own.student_id),
            own.email.lower(),
            own.login.lower(),
            own.canvas_id,
        )
        for own in (each.details for each in group)
    ]
    agree = all(len(set(values) - {""}) <= 1 for values in zip(*told, strict=True))
    return agree and bool(identifiers(group[0].details))


def _combined(group: list[Entry]) -> Entry | None:
    present = [each for each in group if not each.has_left]
    values = {name: max((getattr(e.details, name) for e in group), key=len) for name in DETAILS}
    sections = {each.details.section for each in present or group} - {""}
    values["section"] = " and ".join(sorted(sections))  # as Canvas writes two
    if len(values["section"]) > cells.LONGEST["section"]:
        return None
    return Entry(group[0].row, Details(**values), has_left=not present)
