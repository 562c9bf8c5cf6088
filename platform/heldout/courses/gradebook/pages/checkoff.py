"""Checking students off in the room, from a phone."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from challenges.access import signed_in
from challenges.refusals import Conflict, Invalid, NotFound
from heldout.courses.gradebook import marks
from heldout.courses.gradebook.filters import Filters, sections_of
from heldout.courses.gradebook.pages.finding import marked_part, student_in
from heldout.courses.gradebook.pages.forms import sent_mark
from heldout.courses.gradebook.pages.tables import paged
from heldout.courses.marking.cells import State
from heldout.courses.marking.lines import Line, class_lines, staff_line
from heldout.courses.models import Part


@require_safe
def room(request: HttpRequest, assignment: str, part: str) -> HttpResponse:
    found, filters = _checkoff(request, assignment, part), Filters.of(request.GET)
    seen = marks.latest_ids(found, overrides=False)
    everyone = class_lines(found.assignment, [found])
    lines = [line for line in everyone if filters.in_section(line.enrolment)]
    context = paged(request, [line for line in lines if filters.finds(line.enrolment)], filters)
    context |= {
        "assignment": found.assignment,
        "part": found,
        "sections": sections_of(line.enrolment for line in everyone),
        "rows": [_row(found, line, seen) for line in context["page"]],
        "left": sum(line.cells[found].state == State.TO_MARK for line in lines),
    }
    return render(request, "courses/gradebook/checkoff.html", context)


@require_POST
def mark(request: HttpRequest, assignment: str, part: str, enrolment_id: int) -> HttpResponse:
    found = _checkoff(request, assignment, part)
    student, refusal = student_in(found.assignment, enrolment_id), None
    try:
        marks.record(*sent_mark(request, found, student, override=False))
    except (Conflict, Invalid) as error:
        refusal = error
    if "HX-Request" not in request.headers:
        if refusal:
            messages.error(request, str(refusal))
        return _back(request, found)
    seen = marks.latest_ids(found, overrides=False)
    row = _row(found, staff_line(found.assignment, [found], student), seen)
    context = {"assignment": found.assignment, "part": found, "row": row, "refusal": refusal}
    status = refusal.status if refusal else 200
    return render(request, "courses/gradebook/checkoff.html#row", context, status=status)


@require_POST
def zeros(request: HttpRequest, assignment: str, part: str) -> HttpResponse:
    found = _checkoff(request, assignment, part)
    given = marks.zero_the_rest(found, Filters.of(request.GET).section, signed_in(request.user))
    messages.success(request, f"Students who got 0: {given:,}.")
    return _back(request, found)


def _checkoff(request: HttpRequest, assignment: str, slug: str) -> Part:
    part = marked_part(request.user, assignment, slug)
    if part.kind != Part.Kind.CHECKOFF:
        raise NotFound("This part is no check-off.")
    return part


def _row(part: Part, line: Line, seen: dict[int, int]) -> dict[str, object]:
    student = line.enrolment
    return {"student": student, "cell": line.cells[part], "seen": seen.get(student.pk, 0)}


def _back(request: HttpRequest, part: Part) -> HttpResponse:
    path = reverse("checkoff", args=[part.assignment.slug, part.slug])
    return redirect(f"{path}?{Filters.of(request.GET).query}".rstrip("?"))
