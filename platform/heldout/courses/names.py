"""Sorting and finding students. Not in the database: SQLite knows no accents and few capitals."""

from collections.abc import Iterable

from grader.tables.table import name_key
from heldout.courses.models import Enrolment


def by_name(students: Iterable[Enrolment]) -> list[Enrolment]:
    return sorted(students, key=lambda each: (_words(each.name), each.pk))


def finds(search: str, *known: str) -> bool:
    """Every word, in any order, whatever its case, accents and punctuation."""
    if not (wanted := _words(search)):
        return True
    text = " ".join(_words(" ".join(known)))
    return all(word in text for word in wanted)


def _words(text: str) -> list[str]:
    return [name_key(word) for word in text.split()]
