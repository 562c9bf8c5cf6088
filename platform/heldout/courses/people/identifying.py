"""Telling whether two rows are the same person."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, fields

from heldout.accounts.sso.identities import comparable
from heldout.courses.models import Enrolment

Key = tuple[str, str]


@dataclass(frozen=True)
class Details:
    """What a roster says of a student. Empty is unknown."""

    name: str = ""
    student_id: str = ""
    email: str = ""
    login: str = ""
    canvas_id: str = ""
    section: str = ""


DETAILS = [field.name for field in fields(Details)]
LABELS = dict(
    zip(DETAILS, ("name", "student ID", "email", "login", "Canvas ID", "section"), strict=True)
)


def identifiers(person: Details | Enrolment) -> list[Key]:
    """The strongest first. Emails and logins are one kind, since many a login is an address."""
    keys = [
        ("student ID", id_key(person.student_id)),
        ("email or login", comparable(person.email)),
        ("email or login", comparable(person.login)),
        ("Canvas ID", person.canvas_id),
    ]
    return [key for key in keys if key[1]]


def id_key(student_id: str) -> str:
    """Without the leading zeros, which a spreadsheet takes away."""
    return student_id.casefold().lstrip("0") or student_id[:1]


def name_words(name: str) -> frozenset[str]:
    """In any order and without accents, so that "Last, First" is "First Last"."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    plain = "".join(each for each in letters if not unicodedata.combining(each))
    return frozenset(re.findall(r"\w+", plain))


def name_key(person: Details | Enrolment) -> Key:
    return "name", " ".join(sorted(name_words(person.name))) or person.name


def suggestions(everyone: Iterable[Enrolment]) -> dict[Enrolment, Enrolment]:
    """For those who came by code, the one free row with the ID they typed, or else the name."""
    present = [each for each in everyone if not each.dropped]
    joined = [each for each in present if not each.from_roster]
    free = defaultdict(set)
    for row in (each for each in present if joined and each.from_roster and not each.user_id):
        for key in (*identifiers(row), name_key(row)):
            free[key].add(row)
    found = {}
    for student in joined:
        fitting = (free.get(key, ()) for key in (*identifiers(student), name_key(student)))
        if sole := next((rows for rows in fitting if len(rows) == 1), None):
            [found[student]] = sole
    return found
