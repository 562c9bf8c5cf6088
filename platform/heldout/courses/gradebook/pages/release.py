"""The page that says what a release would do, and does it."""

from collections import Counter

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from challenges.refusals import Conflict, Invalid
from heldout.courses import access
from heldout.courses.gradebook import releasing
from heldout.courses.gradebook.pages.finding import marked_assignment
from heldout.courses.marking.deadlines import Calendar
from heldout.courses.marking.lines import class_lines, parts_of
from heldout.courses.models import Assignment, Course


@require_http_methods(["GET", "HEAD", "POST"])
def release(request: HttpRequest, assignment: str) -> HttpResponse:
    found = marked_assignment(request.user, assignment)
    course = access.check_leads(request.user, found.course)
    if request.method != "POST":
        return _page(request, found)
    try:
        messages.success(request, _act(request, course, found))
    except (Conflict, Invalid) as refusal:
        messages.error(request, str(refusal))
        return redirect(request.path)
    return redirect("gradebook", assignment)


def _act(request: HttpRequest, course: Course, assignment: Assignment) -> str:
    seen, by = request.POST.get("seen", ""), str(request.user)
    match request.POST.get("action"):
        case "release":
            releasing.release(course, assignment, seen, by)
            return "The grades are released."
        case "reveal":
            releasing.reveal_challenges(course, assignment, seen, by)
            return "The challenges are revealed, and their marks are final."
        case "withhold":
            releasing.withhold(assignment)
            return "The grades are withheld again."
    raise Invalid("Choose one of this page’s buttons.")


def _page(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    parts, closings = parts_of(assignment), releasing.closings(assignment)
    lines = class_lines(assignment, parts)
    students = {line.enrolment.user_id: line.enrolment for line in lines}
    usual = Calendar(assignment).earliest
    unsettled = Counter(
        (part, cell.state)
        for part in parts
        for line in lines
        if not (cell := line.cells[part]).is_settled
    )
    context = {
        "assignment": assignment,
        "unsettled": [(part, state, count) for (part, state), count in unsettled.items()],
        "usual": usual,
        "longer": [line for line in lines if line.dates != usual and not line.dates.is_over],
        "closings": [
            (
                each.challenge,
                [(students[user], until) for user, until in each.extended if user in students],
            )
            for each in closings
        ],
        "seen": releasing.fingerprint(closings),
    }
    return render(request, "courses/gradebook/release.html", context)
