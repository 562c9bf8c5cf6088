"""The calls for everyone."""

from django.conf import settings
from django.http import FileResponse, HttpRequest, HttpResponse
from ninja import File, Query, Status, UploadedFile
from ninja.pagination import paginate

from challenges import access, boards, files
from challenges.api.routing import router
from challenges.api.schemas import (
    BoardOut,
    BoardQuery,
    ChallengeOut,
    PageQuery,
    ResultsOut,
    SubmissionChanges,
)
from challenges.models import Challenge
from challenges.picks import set_picked
from challenges.results import Result, result_of, results_of, team_submissions
from challenges.submitting import submit


@router.get("/challenges", response=list[ChallengeOut])
@paginate
def list_challenges(request: HttpRequest) -> list[Challenge]:
    return access.readable_challenges(request.user)


@router.get("/challenges/{slug}", response=ChallengeOut)
def get_challenge(request: HttpRequest, slug: str) -> Challenge:
    return access.find_challenge(request.user, slug)


@router.get("/challenges/{slug}/files/{name}")
def get_file(request: HttpRequest, slug: str, name: str) -> FileResponse:
    return files.download(access.find_download(request.user, slug, name), name)


@router.get("/challenges/{slug}/leaderboard", response=BoardOut)
def get_leaderboard(request: HttpRequest, slug: str, query: Query[BoardQuery]) -> HttpResponse:
    """Baselines stand among the teams, with `baseline` true and no rank."""
    found = access.find_board(request.user, slug, query.board)
    waiting = boards.still_to_score(found)

    def as_json() -> str:
        items = boards.rows(found, query.offset, query.limit)
        page = BoardOut(items=items, count=found.size, still_to_score=waiting)
        return page.model_dump_json()

    # Only the usual page is kept: all the ways to cut a board would fill the memory.
    usual = query.offset == 0 and query.limit == settings.NINJA_PAGINATION_PER_PAGE
    body = found.cached(f"json:{waiting}", as_json) if usual else as_json()
    return HttpResponse(body, content_type="application/json")


@router.post("/challenges/{slug}/submissions", response={202: Result})
def create_submission(request: HttpRequest, slug: str, file: File[UploadedFile]) -> Status[Result]:
    """Predictions, or a pipeline. Ask for the submission until it has stopped waiting."""
    user = access.signed_in(request.user)
    return Status(202, result_of(submit(user, access.find_challenge(user, slug), file)))


@router.post("/challenges/{slug}/checks", response={202: Result})
def create_check(request: HttpRequest, slug: str, file: File[UploadedFile]) -> Status[Result]:
    """Fit a pipeline on the training rows alone. It ends as `checked`, and uses no attempt."""
    user = access.signed_in(request.user)
    return Status(202, result_of(submit(user, access.find_challenge(user, slug), file, check=True)))


@router.get("/challenges/{slug}/submissions", response=ResultsOut)
def list_submissions(request: HttpRequest, slug: str, query: Query[PageQuery]) -> ResultsOut:
    """Your team's, newest first."""
    user = access.signed_in(request.user)
    submissions = team_submissions(access.find_team(user, access.find_challenge(user, slug)))
    page = submissions[query.offset : query.offset + query.limit]
    return ResultsOut(items=results_of(page), count=submissions.count())


@router.patch("/submissions/{submission_id}", response=Result)
def change_submission(
    request: HttpRequest, submission_id: int, changes: SubmissionChanges
) -> Result:
    """Make it one of your team's final picks, or take it out of them."""
    user = access.signed_in(request.user)
    submission = access.find_submission(user, submission_id)
    set_picked(user, submission, changes.picked)
    return result_of(submission)
