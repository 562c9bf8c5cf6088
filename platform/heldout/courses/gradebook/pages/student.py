"""One student within an assignment: their work, their marks, overrides and an extension."""

from typing import Any

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from challenges import files
from challenges.models import Member, Submission
from challenges.refusals import Conflict, Invalid, NotFound
from heldout.courses.gradebook import extensions, marks
from heldout.courses.gradebook.pages.finding import marked_assignment, marked_part, student_in
from heldout.courses.gradebook.pages.forms import ExtensionForm, sent_mark
from heldout.courses.marking.lines import parts_of, possible, staff_line
from heldout.courses.models import Assignment, Enrolment, Extension, Mark, Part
from heldout.courses.results import own_results, sent_to


@require_safe
def overview(request: HttpRequest, assignment: str, enrolment_id: int) -> HttpResponse:
    found = marked_assignment(request.user, assignment)
    return _page(request, found, student_in(found, enrolment_id))


@require_POST
def override(request: HttpRequest, assignment: str, enrolment_id: int, part: str) -> HttpResponse:
    found = marked_part(request.user, assignment, part)
    student = student_in(found.assignment, enrolment_id)
    try:
        mark, seen = sent_mark(request, found, student, override=True)
        marks.record(mark, seen)
    except (Conflict, Invalid) as refusal:
        messages.error(request, str(refusal))
        return _page(request, found.assignment, student, refusal.status, refused=found)
    done = "taken back" if mark.points is None else "saved"
    messages.success(request, f"The override of “{found}” is {done}.")
    return redirect("gradebook_student", assignment, student.pk)


@require_POST
def extend(request: HttpRequest, assignment: str, enrolment_id: int) -> HttpResponse:
    found = marked_assignment(request.user, assignment)
    student = student_in(found, enrolment_id)
    if "withdraw" in request.POST:
        extensions.withdraw(found, student)
        messages.success(request, "The extension is withdrawn.")
        return redirect("gradebook_student", assignment, student.pk)
    extension = Extension(assignment=found, enrolment=student, by_id=request.user.pk)
    form = ExtensionForm(request.POST, instance=extension)
    try:
        if not form.is_valid():
            raise Invalid("The extension is not saved. Its form says why.")
        extensions.grant(extension)
    except (Conflict, Invalid) as refusal:
        messages.error(request, str(refusal))
        return _page(request, found, student, refusal.status, form=form)
    messages.success(request, "The extension is saved.")
    for part in _revealed(parts_of(found)) if extension.due_at else ():
        messages.error(request, f"“{part}” has been revealed, so it cannot be extended.")
    return redirect("gradebook_student", assignment, student.pk)


@require_safe
def download(request: HttpRequest, assignment: str, submission_id: int) -> FileResponse:
    """A team's file. The challenge's own address would refuse a course's assistant."""
    found = marked_assignment(request.user, assignment)
    sent = Submission.objects.filter(team__challenge__part__assignment=found)
    for submission in sent.filter(pk=submission_id, team__is_baseline=False):
        return files.download(submission.upload, submission.filename)
    raise NotFound(f"This assignment has no submission {submission_id}.")


def _page(
    request: HttpRequest,
    assignment: Assignment,
    student: Enrolment,
    status: int = 200,
    **refused: object,
) -> HttpResponse:
    parts = parts_of(assignment)
    history = list(student.marks.filter(part__in=parts).select_related("by").order_by("-pk"))
    line = staff_line(assignment, parts, student)
    extension = assignment.extensions.filter(enrolment=student).select_related("by").first()
    context = {
        "assignment": assignment,
        "student": student,
        "line": line,
        "possible": possible(parts),
        "works": [
            _work(part, student, history) | {"cell": cell} for part, cell in line.cells.items()
        ],
        "extension": extension,
        "form": ExtensionForm(instance=extension),
        "revealed": _revealed(parts),
    }
    return render(request, "courses/gradebook/student.html", context | refused, status=status)


def _work(part: Part, student: Enrolment, history: list[Mark]) -> dict[str, Any]:
    decided = [mark for mark in history if mark.part_id == part.pk]
    teammates = Member.objects.filter(
        challenge=part.challenge_id or 0, team__members__user=student.user_id or 0
    )
    others = Enrolment.objects.filter(course=student.course_id, dropped=False).exclude(
        pk=student.pk
    )
    return {
        "part": part,
        "results": own_results(part, student.user_id, sent_to(part, student.user_id)),
        "teammates": others.filter(user__in=teammates.values("user")) if part.challenge else (),
        "marks": decided,
        "seen": next((mark.pk for mark in decided if mark.is_override), 0),
        "requests": part.requests.filter(enrolment=student).select_related("answered_by"),
    }


def _revealed(parts: list[Part]) -> list[Part]:
    return [part for part in parts if part.challenge and part.challenge.reveal_began_at]
