"""Choosing an export, seeing whom it leaves out, and downloading it."""

from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from challenges.exporting.streams import as_csv, attachment
from challenges.refusals import Conflict, NotFound
from heldout.courses.gradebook.exporting import plain
from heldout.courses.gradebook.exporting.importers import IMPORTERS
from heldout.courses.gradebook.pages.finding import marked_assignment, marked_course
from heldout.courses.gradebook.sheets import Sheet, graded_assignments, sheet_of
from heldout.courses.models import Assignment

PLAIN = "plain"
FORMATS = {PLAIN: "Plain CSV"} | {name: each.title for name, each in IMPORTERS.items()}


@require_safe
def of_assignment(request: HttpRequest, assignment: str) -> HttpResponse:
    found = marked_assignment(request.user, assignment)
    context = {"frame": "courses/assignment.html", "assignment": found}
    return _page(request, sheet_of([found]), context)


@require_safe
def of_course(request: HttpRequest, course: str) -> HttpResponse:
    found = marked_course(request.user, course)
    offered = graded_assignments(found)
    chosen = _chosen(request, offered)
    context = {"frame": "courses/course.html", "course": found, "offered": offered}
    return _page(request, sheet_of(chosen), context | {"chosen": chosen})


@require_safe
def assignment_file(request: HttpRequest, assignment: str) -> StreamingHttpResponse:
    return _file(request, sheet_of([marked_assignment(request.user, assignment)]), assignment)


@require_safe
def course_file(request: HttpRequest, course: str) -> StreamingHttpResponse:
    offered = graded_assignments(marked_course(request.user, course))
    return _file(request, sheet_of(_chosen(request, offered)), course)


def _chosen(request: HttpRequest, offered: list[Assignment]) -> list[Assignment]:
    if "assignments" not in request.GET:
        return offered
    return [each for each in offered if each.slug in request.GET.getlist("assignments")]


def _format(request: HttpRequest) -> str:
    if (name := request.GET.get("format", PLAIN)) not in FORMATS:
        raise NotFound(f"There is no format “{name}”. The formats are {', '.join(FORMATS)}.")
    return name


def _file(request: HttpRequest, sheet: Sheet, slug: str) -> StreamingHttpResponse:
    name = _format(request)
    if name == PLAIN:
        table = plain.table(sheet)
    elif rows := IMPORTERS[name].split(sheet)[0]:
        table = IMPORTERS[name].table(sheet.columns, rows)
    else:
        raise Conflict("No student can go into this file yet. The export page says why.")
    return attachment(as_csv(table), f"{slug}-grades-{name}.csv")


def _page(request: HttpRequest, sheet: Sheet, context: dict[str, Any]) -> HttpResponse:
    name = _format(request)
    rows, left_out = (sheet.rows, {}) if name == PLAIN else IMPORTERS[name].split(sheet)
    context |= {
        "format": name,
        "formats": FORMATS,
        "sheet": sheet,
        "included": len(rows),
        "left_out": left_out,
        "blank": [row.student for row in rows if row.total is None],
        "unsettled": [
            column.assignment
            for place, column in enumerate(sheet.columns)
            if any(row.lines[place].total is None for row in sheet.rows)
        ],
        "unclaimed": [row.student for row in rows if row.student.user_id is None],
        "running": [row.student for row in rows if not all(e.dates.is_over for e in row.lines)],
        "above": [
            row.student
            for row in rows
            if any(e.so_far > c.possible for e, c in zip(row.lines, sheet.columns, strict=True))
        ],
    }
    return render(request, "courses/gradebook/export.html", context)
