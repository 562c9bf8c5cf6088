"""A course's list of assignments, and one assignment's list of parts."""

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from challenges import files
from heldout.courses import access, downloads
from heldout.courses.marking.lines import own_line, parts_of, possible


@require_safe
def course_home(request: HttpRequest, course: str) -> HttpResponse:
    found = access.find_course(request.user, course)
    rows = []
    for assignment in access.readable_assignments(request.user, found):
        parts = parts_of(assignment)
        line = own_line(assignment, parts, access.enrolment_of(request.user.pk, assignment))
        rows.append((assignment, line, possible(parts)))
    return render(request, "courses/home.html", {"course": found, "rows": rows})


@require_safe
def overview(request: HttpRequest, assignment: str) -> HttpResponse:
    found = access.find_assignment(request.user, assignment)
    parts = parts_of(found)
    context = {
        "assignment": found,
        "line": own_line(found, parts, access.enrolment_of(request.user.pk, found)),
        "possible": possible(parts),
        "handouts": {each.name: files.size(each.file.name) for each in found.handouts.all()},
    }
    return render(request, "courses/overview.html", context)


@require_safe
def handout(request: HttpRequest, assignment: str, name: str) -> FileResponse:
    return downloads.handout(access.find_assignment(request.user, assignment), name)
