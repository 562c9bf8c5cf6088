"""The API's calls about assignments."""

from datetime import datetime

from django.http import FileResponse, HttpRequest, HttpResponse
from ninja import File, Query, Schema, Status, UploadedFile
from ninja.pagination import paginate

from challenges import access as challenge_access
from challenges.access import Viewer, signed_in
from challenges.api.routing import router
from challenges.api.schemas import PageQuery, ResultsOut
from challenges.refusals import NotFound
from challenges.results import Result, result_of
from heldout.courses import access, downloads
from heldout.courses.handing_in import attempts, hand_in
from heldout.courses.marking.cells import Cell
from heldout.courses.marking.lines import own_line, parts_of, possible
from heldout.courses.models import Assignment, Course, Part
from heldout.courses.results import handin_result, own_results, sent_to


class MarkOut(Schema):
    state: str
    points: float | None
    penalty: int
    submission: int | None
    comment: str


class PartOut(Schema):
    slug: str
    title: str
    kind: Part.Kind
    text: str
    points: float
    bonus: bool
    challenge: str | None
    attempts_left: int | None
    mark: MarkOut


class AssignmentSummary(Schema):
    slug: str
    title: str
    course: str | None

    @staticmethod
    def resolve_course(assignment: Assignment) -> str | None:
        return assignment.course.cohort.slug if assignment.course else None


class AssignmentOut(Schema):
    """The dates and marks are the caller's own."""

    slug: str
    title: str
    course: str | None
    description: str
    due_at: datetime | None
    cutoff_at: datetime | None
    grace_minutes: int
    daily_penalty: int
    released: bool
    points: float
    earned: float
    files: list[str]
    parts: list[PartOut]


@router.get("/assignments", response=list[AssignmentSummary])
@paginate
def list_assignments(request: HttpRequest) -> list[Assignment]:
    viewer = request.user
    own = Course.objects.filter(cohort__memberships__user_id=viewer.pk or 0)
    courses = [None, *(Course.objects.all() if viewer.is_superuser else own)]
    return [each for course in courses for each in access.readable_assignments(viewer, course)]


@router.get("/assignments/{assignment}", response=AssignmentOut)
def get_assignment(request: HttpRequest, assignment: str) -> AssignmentOut:
    found = access.find_assignment(request.user, assignment)
    parts = parts_of(found)
    line = own_line(found, parts, access.enrolment_of(request.user.pk, found))
    return AssignmentOut(
        slug=found.slug,
        title=found.title,
        course=AssignmentSummary.resolve_course(found),
        description=found.description,
        due_at=line.dates.due_at,
        cutoff_at=line.dates.cutoff_at,
        grace_minutes=found.grace_minutes,
        daily_penalty=found.daily_penalty,
        released=found.is_released,
        points=float(possible(parts)),
        earned=float(line.so_far),
        files=[each.name for each in found.handouts.all()],
        parts=[_part_out(request.user, part, cell) for part, cell in line.cells.items()],
    )


@router.get("/assignments/{assignment}/files/{name}")
def get_handout(request: HttpRequest, assignment: str, name: str) -> FileResponse:
    return downloads.handout(access.find_assignment(request.user, assignment), name)


@router.get("/assignments/{assignment}/parts/{part}/skeleton")
def get_skeleton(request: HttpRequest, assignment: str, part: str) -> HttpResponse:
    """The Python file to start an exercise from."""
    return downloads.skeleton(access.find_part(request.user, assignment, part))


@router.post("/assignments/{assignment}/parts/{part}/submissions", response={202: Result})
def hand_in_file(
    request: HttpRequest, assignment: str, part: str, file: File[UploadedFile]
) -> Status[Result]:
    """Code, predictions, a pipeline, or an answer as a text file or a picture."""
    return _hand_in(request, assignment, part, file, check=False)


@router.post("/assignments/{assignment}/parts/{part}/checks", response={202: Result})
def check_file(
    request: HttpRequest, assignment: str, part: str, file: File[UploadedFile]
) -> Status[Result]:
    """Run code on the visible cases alone. It ends as `checked`, and uses no attempt."""
    return _hand_in(request, assignment, part, file, check=True)


@router.get("/assignments/{assignment}/parts/{part}/submissions", response=ResultsOut)
def list_handins(
    request: HttpRequest, assignment: str, part: str, query: Query[PageQuery]
) -> ResultsOut:
    """Your own, newest first."""
    user = signed_in(request.user)
    found = access.find_part(user, assignment, part)
    sent = sent_to(found, user.pk)
    page = sent[query.offset : query.offset + query.limit]
    return ResultsOut(items=own_results(found, user.pk, page), count=sent.count())


@router.get("/submissions/{submission_id}", response=Result)
def get_submission(request: HttpRequest, submission_id: int) -> Result:
    """To a challenge or to a part."""
    try:
        return result_of(challenge_access.find_submission(request.user, submission_id))
    except NotFound:
        return handin_result(access.find_handin(request.user, submission_id))


def _hand_in(
    request: HttpRequest, assignment: str, part: str, file: UploadedFile, *, check: bool
) -> Status[Result]:
    user = signed_in(request.user)
    found = access.find_part(user, assignment, part)
    return Status(202, own_results(found, user.pk, [hand_in(user, found, file, check=check)])[0])


def _part_out(viewer: Viewer, part: Part, cell: Cell) -> PartOut:
    own = attempts(viewer.pk, part) if part.kind == Part.Kind.EXERCISE else None
    return PartOut(
        slug=part.slug,
        title=part.title,
        kind=Part.Kind(part.kind),
        text=part.full_text,
        points=float(part.points),
        bonus=part.bonus,
        challenge=part.challenge.slug if part.challenge else None,
        attempts_left=own.left if own else None,
        mark=MarkOut(
            state=cell.state.name.lower(),
            points=None if cell.points is None else float(cell.points),
            penalty=cell.penalty,
            submission=cell.submission_id,
            comment=cell.comment,
        ),
    )
