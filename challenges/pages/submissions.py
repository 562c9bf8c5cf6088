"""Uploading, waiting for the result, and a team's own submissions."""

from typing import Any

from django.contrib import messages
from django.core.files.uploadedfile import SimpleUploadedFile, UploadedFile
from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe
from django.views.decorators.vary import vary_on_headers

from challenges import access, boards, files
from challenges.feedback.plots import gallery_of
from challenges.models import Board, Challenge, Submission
from challenges.picks import set_picked
from challenges.quota import attempts
from challenges.refusals import Conflict, Invalid
from challenges.results import result_of, results_of, team_submissions
from challenges.standings import final_ids
from challenges.submitting import submit
from challenges.uncertainty.scheduling import is_in_a_rush
from challenges.validation.requesting import objection

PAGE_RESULTS = 50
# A page asks soon at first, since most scores take a moment, and then ever less often.
_FIRST_POLL_MS, _SLOWEST_POLL_MS = 40, 2_000
# The same for what follows a score, which waits for the sweeper.
_FIRST_LUCK_POLL_MS, _SLOWEST_LUCK_POLL_MS = 1_300, 10_000


@require_POST
def upload(request: HttpRequest, slug: str) -> HttpResponse:
    user = access.signed_in(request.user)
    challenge = access.find_challenge(user, slug)
    submission = submit(user, challenge, sent_file(request), check="check" in request.POST)
    if "HX-Request" in request.headers:
        return _result_card(request, submission)
    return redirect("result", submission.pk)


def sent_file(request: HttpRequest) -> UploadedFile[bytes]:
    if "source" in request.POST:
        return SimpleUploadedFile("pipeline.py", request.POST["source"].encode())
    uploads = request.FILES.getlist("file")
    if len(uploads) != 1:
        raise Invalid("Choose one file.")
    return uploads[0]


@require_safe
@vary_on_headers("HX-Request")
def result(request: HttpRequest, submission_id: int) -> HttpResponse:
    return _result_card(request, access.find_submission(request.user, submission_id))


@require_safe
def mine(request: HttpRequest, slug: str) -> HttpResponse:
    user = access.signed_in(request.user)
    challenge = access.find_challenge(user, slug)
    context = entry_context(user, challenge)
    team = context["team"]
    page = Paginator(team_submissions(team), PAGE_RESULTS).get_page(request.GET.get("page"))
    results = results_of(page)
    context |= {
        "page": page,
        "results": results,
        "finals": final_ids(challenge, team) if team else set(),
        "any_waiting": any(result.is_waiting or result.awaits_uncertainty for result in results),
    }
    return render(request, "challenges/submissions.html", context)


@require_POST
def pick(request: HttpRequest, submission_id: int) -> HttpResponse:
    user = access.signed_in(request.user)
    submission = access.find_submission(user, submission_id)
    try:
        set_picked(user, submission, request.POST.get("picked") == "yes")
    except Conflict as refusal:
        messages.error(request, str(refusal))
    query = {"page": request.POST.get("page", "1")}
    return redirect(reverse("submissions", args=[submission.sender.challenge.slug], query=query))


@require_safe
def download(request: HttpRequest, submission_id: int) -> FileResponse:
    submission = access.find_submission(request.user, submission_id)
    return files.download(submission.upload, submission.filename)


def entry_context(viewer: access.Viewer, challenge: Challenge) -> dict[str, Any]:
    """Where the viewer stands with the challenge's rules."""
    team, now = access.find_team(viewer, challenge), timezone.now()
    return {
        "challenge": challenge,
        "team": team,
        "attempts": attempts(challenge, team, now),
        "deadline": team.deadline if team else challenge.closes_at,
        "closed": team.is_late(now) if team else challenge.is_closed,
    }


def poll_ms(submission: Submission) -> int:
    waited_ms = (timezone.now() - submission.received_at).total_seconds() * 1000
    return round(min(max(waited_ms, _FIRST_POLL_MS), _SLOWEST_POLL_MS))


def _luck_poll_ms(submission: Submission, board: Board) -> int:
    if is_in_a_rush(board):  # the answer waits for its end
        return _SLOWEST_LUCK_POLL_MS
    waited = timezone.now() - (submission.scored_at or submission.received_at)
    wait_ms = 2 * waited.total_seconds() * 1000
    return round(min(_FIRST_LUCK_POLL_MS + wait_ms, _SLOWEST_LUCK_POLL_MS))


def _result_card(request: HttpRequest, submission: Submission) -> HttpResponse:
    challenge, outcome = submission.sender.challenge, result_of(submission)
    context: dict[str, Any] = {"challenge": challenge, "result": outcome}
    if outcome.is_waiting:
        context["poll_ms"] = poll_ms(submission)
    else:
        board = Board.current(challenge.slug, Board.Kind.PUBLIC)
        context |= {"in_full": True, "luck_poll_ms": board and _luck_poll_ms(submission, board)}
        if "uncertainty" in request.GET:
            return render(request, "challenges/parts/uncertainty.html", context)
        context |= entry_context(request.user, challenge)
        context["plot"] = next(iter(gallery_of(challenge, outcome).ready), None)
        context["can_validate"] = not objection(submission)
        if board and access.students_see(challenge, board.kind):
            context |= {"own": boards.own_row(board, request.user), "teams": boards.teams(board)}
    in_place = "HX-Request" in request.headers
    template = "challenges/parts/result.html" if in_place else "challenges/result.html"
    return render(request, template, context)
