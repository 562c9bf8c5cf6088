"""The section of a submission's feedback that cross-validates it, and its plot."""

from dataclasses import astuple

import numpy as np
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe
from django.views.decorators.vary import vary_on_headers

from challenges import access
from challenges.feedback.easel import easel
from challenges.feedback.pages import as_image
from challenges.refusals import NotFound
from challenges.validation.requesting import request_validation
from challenges.validation.results import validation_of
from grader.late_imports import LATE_IMPORT
from grader.pipelines.validation.summary import Point


@require_http_methods(["GET", "HEAD", "POST"])
@vary_on_headers("HX-Request")
def validation(request: HttpRequest, submission_id: int) -> HttpResponse:
    user = access.signed_in(request.user)
    submission = access.find_submission(user, submission_id)
    if request.method == "POST":
        request_validation(user, submission)
    if "HX-Request" not in request.headers:
        return redirect(reverse("feedback", args=[submission.pk], fragment="validation"))
    context = {"challenge": submission.sender.challenge, "validation": validation_of(submission)}
    return render(request, "challenges/parts/validation.html", context)


@require_safe
def learning_curve(request: HttpRequest, submission_id: int) -> HttpResponse:
    result = validation_of(access.find_submission(request.user, submission_id))
    if not result.curve:
        raise NotFound("This submission has no learning curve.")
    subject = result.scores[0].title, tuple(result.curve), "dark" in request.GET
    # The page names the revision in this address, and within one a curve never changes.
    return as_image(easel.drawn(request, subject, lambda: _draw(*subject)))


def _draw(metric: str, curve: tuple[Point, ...], dark: bool) -> bytes:
    with LATE_IMPORT:
        from grader.plots.learning_curve import draw_learning_curve

    rows, training, validation, spread = np.array(list(map(astuple, curve))).T
    return draw_learning_curve(metric, rows, training, validation, spread, dark)
