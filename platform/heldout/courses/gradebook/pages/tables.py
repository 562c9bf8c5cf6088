"""The gradebooks of an assignment and of a course."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from heldout.courses import access
from heldout.courses.gradebook import figures, rerunning
from heldout.courses.gradebook.filters import FLAGS, Filters, flags_of, sections_of
from heldout.courses.gradebook.pages.finding import marked_assignment, marked_course, marked_part
from heldout.courses.gradebook.sheets import graded_assignments, sheet_of
from heldout.courses.marking.cells import State
from heldout.courses.marking.lines import Line, class_lines, parts_of, possible, students_of
from heldout.courses.models import Part, RegradeRequest

PAGE_STUDENTS = 100


@require_safe
def of_assignment(request: HttpRequest, assignment: str) -> HttpResponse:
    found, filters = marked_assignment(request.user, assignment), Filters.of(request.GET)
    parts = parts_of(found)
    everyone = class_lines(found, parts)
    lines = [line for line in everyone if filters.in_section(line.enrolment)]
    unanswered = RegradeRequest.objects.filter(part__in=parts, answered_at=None)
    asked = set(unanswered.values_list("enrolment", "part"))
    askers = {student for student, _ in asked}
    flagged = [(line, flags_of(line, askers)) for line in lines]
    counts = Counter(flag for _, flags in flagged for flag in flags)
    shown = [
        line
        for line, flags in flagged
        if filters.finds(line.enrolment) and (not filters.show or filters.show in flags)
    ]
    context = paged(request, shown, filters)
    context |= {
        "assignment": found,
        "parts": parts,
        "possible": possible(parts),
        "students": len(everyone),
        "sections": sections_of(line.enrolment for line in everyone),
        "rows": [
            (line, [(p, c, (line.enrolment.pk, p.pk) in asked) for p, c in line.cells.items()])
            for line in context["page"]
        ],
        "counts": dict(counts),
        "flags": [(flag, label, counts[flag]) for flag, label in FLAGS.items()],
        "summaries": [_summary(part, lines) for part in parts],
        "totals": figures.total_distribution(lines, possible(parts)),
        "failures": rerunning.failures(parts),
        "progress": rerunning.progress(parts),
    }
    return render(request, "courses/gradebook/assignment.html", context)


@require_safe
def of_course(request: HttpRequest, course: str) -> HttpResponse:
    found, filters = marked_course(request.user, course), Filters.of(request.GET)
    everyone = students_of(found.pk)
    shown = [each for each in everyone if filters.in_section(each) and filters.finds(each)]
    context = paged(request, shown, filters)
    # One page's marks alone, or each assignment would add the time of its whole gradebook.
    sheet = sheet_of(graded_assignments(found), list(context["page"]))
    context |= {
        "course": found,
        "sheet": sheet,
        "students": len(everyone),
        "sections": sections_of(everyone),
        "rows": [(row, list(zip(sheet.columns, row.lines, strict=True))) for row in sheet.rows],
    }
    return render(request, "courses/gradebook/course.html", context)


@require_safe
def progress(request: HttpRequest, assignment: str) -> HttpResponse:
    found = marked_assignment(request.user, assignment)
    context = {"assignment": found, "progress": rerunning.progress(parts_of(found))}
    return render(request, "courses/gradebook/parts/progress.html", context)


@require_POST
def regrade(request: HttpRequest, assignment: str, part: str) -> HttpResponse:
    found = marked_part(request.user, assignment, part)
    access.check_leads(request.user, found.assignment.course)
    rerunning.regrade(found)
    messages.success(request, f"Every attempt at “{found}” will be run again. Overrides stay.")
    return redirect("gradebook", assignment)


@require_POST
def retry(request: HttpRequest, assignment: str) -> HttpResponse:
    found = marked_assignment(request.user, assignment)
    access.check_leads(request.user, found.course)
    retried = rerunning.retry_failures(parts_of(found), str(request.user))
    messages.success(request, f"Submissions that are being tried again: {retried:,}.")
    return redirect("gradebook", assignment)


def paged(request: HttpRequest, rows: Sequence[object], filters: Filters) -> dict[str, Any]:
    page = Paginator(rows, PAGE_STUDENTS).get_page(request.GET.get("page"))
    return {"page": page, "filters": filters, "page_query": filters.query}


def _summary(part: Part, lines: Sequence[Line]) -> dict[str, Any]:
    return {
        "part": part,
        "distribution": figures.part_distribution(part, lines),
        "cases": figures.failed_cases(part, lines),
        "to_mark": sum(line.cells[part].state == State.TO_MARK for line in lines),
    }
