"""One part's page, with the forms that it sends back to itself."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from challenges.access import Viewer, signed_in
from challenges.models import Submission, Worker
from challenges.refusals import Conflict, Invalid, OverLimit, TooLarge
from grader import exercises
from heldout.courses import access, answers, downloads, handing_in, regrade_requests
from heldout.courses.marking.lines import own_line
from heldout.courses.marking.rubric import NoRubric, is_decided_in_private, rubric_of
from heldout.courses.models import Part
from heldout.courses.results import own_results, sent_to

PAGE_RESULTS = 20


@require_safe
def overview(request: HttpRequest, assignment: str, part: str) -> HttpResponse:
    return _page(request, access.find_part(request.user, assignment, part))


@require_safe
def skeleton(request: HttpRequest, assignment: str, part: str) -> HttpResponse:
    return downloads.skeleton(access.find_part(request.user, assignment, part))


@require_POST
def answer(request: HttpRequest, assignment: str, part: str) -> HttpResponse:
    user = signed_in(request.user)
    found, text = access.find_part(user, assignment, part), request.POST.get("text", "")
    earlier = answers.pictures_of(found, user.pk, request.POST.getlist("keep"))
    try:
        pictures = [*earlier, *(each.read() for each in request.FILES.getlist("pictures"))]
        handing_in.answer(user, found, text, pictures)
    except (Invalid, OverLimit, TooLarge) as refusal:
        messages.error(request, f"{refusal} Your text is still below, and has not been saved.")
        return _page(request, found, refusal.status, text=text)
    messages.success(request, "Your answer has been saved.")
    return redirect(found)


@require_POST
def request_regrade(request: HttpRequest, assignment: str, part: str) -> HttpResponse:
    user = signed_in(request.user)
    found, text = access.find_part(user, assignment, part), request.POST.get("text", "")
    try:
        regrade_requests.ask(found, access.enrolment_of(user.pk, found.assignment), text)
    except (Conflict, Invalid) as refusal:
        messages.error(request, str(refusal))
        return _page(request, found, refusal.status, request_text=text)
    messages.success(request, "Your request has been sent. The answer will appear on this page.")
    return redirect(found)


def standing(viewer: Viewer, part: Part) -> dict[str, Any]:
    """Where the viewer stands with the part."""
    line = own_line(part.assignment, [part], access.enrolment_of(viewer.pk, part.assignment))
    is_exercise = part.kind == Part.Kind.EXERCISE
    return {
        "assignment": part.assignment,
        "part": part,
        "line": line,
        "cell": line.cells[part],
        "attempts": handing_in.attempts(viewer.pk, part) if is_exercise else None,
    }


def history(request: HttpRequest, part: Part) -> dict[str, Any]:
    user_id = request.user.pk
    page = Paginator(sent_to(part, user_id), PAGE_RESULTS).get_page(request.GET.get("page"))
    return {"page": page, "results": own_results(part, user_id, page)}


def _page(request: HttpRequest, part: Part, status: int = 200, **typed: str) -> HttpResponse:
    context = standing(request.user, part) | history(request, part)
    enrolment = context["line"].enrolment
    context["requests"] = list(part.requests.filter(enrolment=enrolment.pk or 0))
    if part.kind == Part.Kind.EXERCISE:
        context |= {"problem": Worker.for_pipelines().problem, "limit": exercises.SIZE_LIMIT}
    elif part.kind == Part.Kind.CHALLENGE:
        context |= _rubric(part)
    elif part.kind == Part.Kind.WRITTEN:
        context |= _last_answer(sent_to(part, request.user.pk).first())
    return render(request, f"courses/{part.kind}.html", context | typed, status=status)


def _rubric(part: Part) -> dict[str, Any]:
    private = part.challenge is not None and is_decided_in_private(part.challenge)
    try:
        return {"rubric": rubric_of(part, private=private), "private": private}
    except NoRubric as problem:
        return {"problem": str(problem)}


def _last_answer(last: Submission | None) -> dict[str, Any]:
    limits = {"longest": answers.LONGEST_TEXT, "most_pictures": answers.MOST_PICTURES}
    if last is None:
        return limits
    return limits | {"text": answers.text_of(last), "pictures": last.handin.pictures.all()}
