from collections.abc import Sequence
from decimal import Decimal

from django import template

from challenges.access import Viewer
from grader.exercises import CaseResult
from heldout.courses import access
from heldout.courses.models import Assignment, Course

register = template.Library()


@register.filter
def points(value: Decimal | float | None) -> str:
    """Without trailing zeros: 2, 1.5, 0.25."""
    return "–" if value is None else f"{value:,.2f}".rstrip("0").rstrip(".")


@register.filter
def passed(cases: Sequence[CaseResult]) -> int:
    return sum(case.passed for case in cases)


@register.filter
def first_failed(cases: Sequence[CaseResult]) -> CaseResult | None:
    return next((case for case in cases if not case.passed), None)


@register.filter
def marks_in(viewer: Viewer, course: Course | None) -> bool:
    return access.may_mark(viewer, course)


@register.filter
def leads_in(viewer: Viewer, course: Course | None) -> bool:
    return access.may_lead(viewer, course)


@register.filter
def practice_labs(viewer: Viewer) -> list[Assignment]:
    return access.readable_assignments(viewer, None)
