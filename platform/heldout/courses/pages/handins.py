"""Uploading code, waiting for its result, and what has been handed in."""

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe
from django.views.decorators.vary import vary_on_headers

from challenges import files
from challenges.access import signed_in
from challenges.pages.submissions import poll_ms, sent_file
from challenges.refusals import Invalid, NotFound
from heldout.courses import access, answers
from heldout.courses.handing_in import hand_in
from heldout.courses.models import Handin, Part
from heldout.courses.pages.part import history, standing
from heldout.courses.results import handin_result


@require_POST
def upload(request: HttpRequest, assignment: str, part: str) -> HttpResponse:
    user = signed_in(request.user)
    found = access.find_part(user, assignment, part)
    if found.kind != Part.Kind.EXERCISE:
        raise Invalid("This part is no code exercise.")
    handin = hand_in(user, found, sent_file(request), check="check" in request.POST).handin
    return _result(request, handin) if "HX-Request" in request.headers else redirect(handin)


@require_safe
@vary_on_headers("HX-Request")
def result(request: HttpRequest, submission_id: int) -> HttpResponse:
    return _result(request, access.find_handin(request.user, submission_id))


@require_safe
def download(request: HttpRequest, submission_id: int) -> FileResponse:
    submission = access.find_handin(request.user, submission_id).submission
    return files.download(submission.upload, submission.filename)


@require_safe
def picture(request: HttpRequest, submission_id: int, picture_id: int) -> FileResponse:
    for found in access.find_handin(request.user, submission_id).pictures.filter(pk=picture_id):
        return FileResponse(found.file.open(), content_type=found.media_type, filename="picture")
    raise NotFound("This answer has no such picture.")


def _result(request: HttpRequest, handin: Handin) -> HttpResponse:
    part, outcome = handin.part, handin_result(handin)
    context = {"assignment": part.assignment, "part": part, "handin": handin, "result": outcome}
    in_place = "HX-Request" in request.headers
    if outcome.is_waiting:
        context["poll_ms"] = poll_ms(handin.submission)
    elif part.kind == Part.Kind.WRITTEN:
        context["text"] = answers.text_of(handin.submission)
    elif in_place and handin.user_id == request.user.pk:
        context |= standing(request.user, part) | history(request, part)
    template = "courses/handin.html#result" if in_place else "courses/handin.html"
    return render(request, template, context)
