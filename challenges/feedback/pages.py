"""The page that explains one submission's score, and the pictures of plots."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import patch_cache_control
from django.views.decorators.http import require_safe

from challenges import access
from challenges.feedback import plots
from challenges.results import result_of
from challenges.validation.results import validation_of

_MOST_COLUMNS = 20


@require_safe
def feedback(request: HttpRequest, submission_id: int) -> HttpResponse:
    submission = access.find_submission(request.user, submission_id)
    challenge, result = submission.sender.challenge, result_of(submission)
    context = {
        "challenge": challenge,
        "result": result,
        "gallery": plots.gallery_of(challenge, result),
        "validation": validation_of(submission),
    }
    return render(request, "challenges/feedback.html", context)


@require_safe
def plot(request: HttpRequest, submission_id: int, name: str) -> HttpResponse:
    submission = access.find_submission(request.user, submission_id)
    return as_image(plots.picture(request, submission, name, "dark" in request.GET))


@require_safe
def training_plot(request: HttpRequest, slug: str) -> HttpResponse:
    challenge = access.find_challenge(request.user, slug)
    return as_image(plots.training_picture(request, challenge, "dark" in request.GET))


@require_safe
def confusion(request: HttpRequest, submission_id: int) -> HttpResponse:
    submission = access.find_submission(request.user, submission_id)
    matrix = plots.confusion_matrix(request, submission)
    totals = map(sum, matrix.counts)
    columns = matrix.classes, matrix.counts, totals, matrix.recall, matrix.precision
    context = {
        "challenge": submission.sender.challenge,
        "submission": submission,
        "matrix": matrix,
        "lines": list(zip(*columns, strict=True)),
        "with_counts": len(matrix.classes) <= _MOST_COLUMNS,
    }
    return render(request, "challenges/confusion.html", context)


def as_image(png: bytes) -> HttpResponse:
    """Browsers may keep it, since a page's address for it changes with the rules and the reveal."""
    response = HttpResponse(png, content_type="image/png")
    patch_cache_control(response, private=True, max_age=3600)
    return response
