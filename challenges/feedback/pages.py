"""The page that explains one submission's score."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from challenges import access
from challenges.results import result_of
from challenges.validation.results import validation_of


@require_safe
def feedback(request: HttpRequest, submission_id: int) -> HttpResponse:
    submission = access.find_submission(request.user, submission_id)
    context = {"challenge": submission.sender.challenge, "result": result_of(submission)}
    context["validation"] = validation_of(submission)
    return render(request, "challenges/feedback.html", context)
