"""What a roster would change in a course. Nothing here writes."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from grader.wording import quote
from heldout.accounts.sso.identities import comparable
from heldout.courses.models import Enrolment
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
from heldout.courses.people.roster.reading import Entry


@dataclass(frozen=True)
class Update:
    student: Enrolment
    values: dict[str, str]

    @property
    def changes(self) -> list[tuple[str, str, str]]:
        return [(LABELS[n], getattr(self.student, n), new) for n, new in self.values.items()]


@dataclass
class Plan:
    added: list[Details] = field(default_factory=list)
    updated: list[Update] = field(default_factory=list)
    unchanged: int = 0
    left_before: int = 0
    """Those that the file calls dropped, and who are not in the course."""
    problems: list[str] = field(default_factory=list)
    # Each of these happens only if the instructor says so.
    leaving: list[Enrolment] = field(default_factory=list)
    unlisted: list[Enrolment] = field(default_factory=list)
    returning: list[Enrolment] = field(default_factory=list)

    @property
    def fingerprint(self) -> str:
        updates = [(each.student.pk, each.changes) for each in self.updated]
        offers = [
            [each.pk for each in own] for own in (self.leaving, self.unlisted, self.returning)
        ]
        return hashlib.sha256(repr((self.added, updates, offers)).encode()).hexdigest()

    @property
    def namesakes(self) -> list[str]:
        """Who would be added beside a row of the same name, for want of a shared identifier."""
        unlisted = {name_key(each) for each in self.unlisted}
        return [each.name for each in self.added if unlisted and name_key(each) in unlisted]


def plan_import(entries: Sequence[Entry], everyone: Iterable[Enrolment]) -> Plan:
    # What someone typed with the join code must never pass for a row of the roster.
    students = sorted((each for each in everyone if each.from_roster), key=lambda each: each.pk)
    index = defaultdict(list)
    for student in students:
        for key in (*identifiers(student), name_key(student)):
            index[key].append(student)
    fitting = [_fitting(entry.details, index) for entry in entries]
    rows_for = Counter(student for own in fitting for student in own)
    plan = Plan()
    for entry, own in sorted(zip(entries, fitting, strict=True), key=lambda pair: pair[0].row):
        if problem := entry.problem or _doubt(entry.details, own, rows_for):
            plan.problems.append(f"{entry}: {problem}")
        elif own:
            _plan_known(plan, entry, own[0])
        elif entry.has_left:
            plan.left_before += 1
        else:
            new = entry.details
            name = new.name or new.email[:200] or new.login or new.student_id or new.canvas_id
            plan.added.append(replace(new, name=name))
    plan.unlisted = [each for each in students if each not in rows_for and not each.dropped]
    return plan


def _fitting(details: Details, index: dict[Key, list[Enrolment]]) -> list[Enrolment]:
    """By any identifier. A name counts only where the file or the course has nothing better."""
    keys = identifiers(details)
    found = [each for key in keys for each in index.get(key, ())]
    if not found and details.name:
        namesakes = index.get(name_key(details), ())
        found = [each for each in namesakes if not (keys and identifiers(each))]
    return list(dict.fromkeys(found))


def _doubt(details: Details, fitting: list[Enrolment], rows_for: Counter[Enrolment]) -> str:
    if not fitting:
        return ""
    known = quote(fitting[0].name)
    if len(fitting) > 1:
        return f"It fits both {known} and {quote(fitting[1].name)}. Mend the file, or edit them."
    if rows_for[student := fitting[0]] > 1:
        return f"Another row fits {known} too. Keep one of them."
    # A column of row numbers, or one that was sorted alone, would hand out others' grades.
    shared = set(identifiers(details)) & set(identifiers(student))
    has_a_name = student.name not in (student.email, student.login, student.student_id)
    is_renamed = details.name and not name_words(details.name) & name_words(student.name)
    if len(shared) == 1 and has_a_name and is_renamed:
        return f"Its {shared.pop()[0]} is that of {known}. If that is them, edit their name first."
    return ""


def _plan_known(plan: Plan, entry: Entry, student: Enrolment) -> None:
    if entry.has_left:
        if student.dropped:
            plan.left_before += 1
        else:
            plan.leaving.append(student)
        return
    values = {
        name: new
        for name in DETAILS
        if (new := getattr(entry.details, name)) and _is_news(name, getattr(student, name), new)
    }
    if values:
        plan.updated.append(Update(student, values))
    if student.dropped:
        plan.returning.append(student)
    elif not values:
        plan.unchanged += 1


def _is_news(name: str, old: str, new: str) -> bool:
    # Section "01" is not moved to "1" by a spreadsheet, or its due dates would no longer hold.
    if name in ("student_id", "section") and id_key(old) == id_key(new):
        return name == "student_id" and len(new) > len(old)
    return comparable(old) != comparable(new) if name in ("email", "login") else old != new
