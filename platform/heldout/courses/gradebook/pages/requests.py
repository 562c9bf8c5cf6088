"""Regrade requests, each with the work and the mark that it is about."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from challenges import files
from challenges.access import signed_in
from challenges.models import Submission
from challenges.refusals import Conflict, Invalid, NotFound
from heldout.courses import answers
from heldout.courses.gradebook import marks
from heldout.courses.gradebook.pages.finding import marked_assignment
from heldout.courses.gradebook.pages.forms import sent_mark
from heldout.courses.marking.cells import Cell
from heldout.courses.marking.lines import class_lines, parts_of
from heldout.courses.models import Assignment, Part, RegradeRequest

OPEN_AT_ONCE, PAGE_ANSWERED = 20, 50
_LONGEST_SOURCE = 20_000


@require_safe
def overview(request: HttpRequest, assignment: str) -> HttpResponse:
    return _page(request, marked_assignment(request.user, assignment))


@require_POST
def answer(request: HttpRequest, assignment: str, request_id: int) -> HttpResponse:
    found = marked_assignment(request.user, assignment)
    if (asked := _requests(found).filter(pk=request_id).first()) is None:
        raise NotFound("This assignment has no such request.")
    try:
        mark, seen = sent_mark(request, asked.part, asked.enrolment, override=True, optional=True)
        marks.answer_request(asked, mark, seen, signed_in(request.user))
    except (Conflict, Invalid) as refusal:
        messages.error(request, str(refusal))
        return _page(request, found, refusal.status, asked)
    messages.success(request, f"{asked.enrolment} has your answer.")
    return redirect("requests", assignment)


def _requests(assignment: Assignment) -> QuerySet[RegradeRequest]:
    asked = RegradeRequest.objects.filter(part__assignment=assignment, enrolment__dropped=False)
    return asked.select_related("part", "enrolment", "answered_by")


def _page(
    request: HttpRequest,
    assignment: Assignment,
    status: int = 200,
    refused: RegradeRequest | None = None,
) -> HttpResponse:
    unanswered = _requests(assignment).filter(answered_at=None)
    answered = _requests(assignment).exclude(answered_at=None).order_by("-answered_at")
    shown = list(unanswered[:OPEN_AT_ONCE])
    parts = [part for part in parts_of(assignment) if part in {each.part for each in shown}]
    seen = {part: marks.latest_ids(part, overrides=True) for part in parts}
    askers = [each.enrolment for each in shown]
    cells = {line.enrolment: line.cells for line in class_lines(assignment, parts, askers)}
    context = {
        "assignment": assignment,
        "open": [
            _with_work(each, cells[each.enrolment][each.part])
            | {"seen": seen[each.part].get(each.enrolment_id, 0)}
            for each in shown
            if each.part in cells.get(each.enrolment, ())
        ],
        "later": unanswered.count() - len(shown),
        "page": Paginator(answered, PAGE_ANSWERED).get_page(request.GET.get("page")),
        "refused": refused,
        "has_no_form": refused is not None and refused not in shown,
    }
    return render(request, "courses/gradebook/requests.html", context, status=status)


def _with_work(asked: RegradeRequest, cell: Cell) -> dict[str, object]:
    sent = Submission.objects.filter(pk=cell.submission_id or 0).select_related("handin").first()
    text = ""
    if sent and asked.part.kind == Part.Kind.WRITTEN:
        text = answers.text_of(sent)
    elif sent and sent.filename.endswith(".py") and files.size(sent.upload.name) < _LONGEST_SOURCE:
        text = files.read(sent.upload.name).decode(errors="replace")
    return {"asked": asked, "cell": cell, "sent": sent, "text": text}
