"""All that a student may see of a submission to a part: any result, and what it earns."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal

from django.db.models import QuerySet

from challenges.models import Submission, Team
from challenges.prepared import Slot, prepared
from challenges.results import Result, current_scores, result_of, results_of, team_submissions
from grader.exercises import Feedback
from heldout.courses.access import enrolment_of
from heldout.courses.marking.deadlines import Calendar, Dates
from heldout.courses.marking.exercises import exercise_points
from heldout.courses.marking.rubric import NoRubric, is_decided_in_private, rubric_of
from heldout.courses.models import Handin, Part
from heldout.courses.work.grading import FEEDBACK


@dataclass(frozen=True, kw_only=True)
class MarkedResult(Result):
    assignment: str | None = None
    part: str | None = None
    points: float | None = None
    """After any penalty. None until it is graded, and for what came after the cut-off."""
    penalty: int = 0
    """In percent."""
    provisional: bool = False
    feedback: Feedback | None = None


def sent_to(part: Part, user_id: int | None) -> QuerySet[Submission]:
    """By someone or their team. Newest first, and without checks."""
    if part.kind == Part.Kind.CHALLENGE:
        teams = Team.objects.filter(challenge=part.challenge_id, members__user=user_id or 0)
        return team_submissions(teams.select_related("challenge__revision").first())
    theirs = Submission.objects.filter(handin__part=part, handin__user=user_id or 0)
    return theirs.exclude(kind=Submission.Kind.CHECK).select_related("handin").order_by("-pk")


def own_results(
    part: Part, user_id: int | None, submissions: Iterable[Submission]
) -> list[MarkedResult]:
    """For some of what `sent_to` gives."""
    if not (submissions := list(submissions)):
        return []
    if part.kind == Part.Kind.CHALLENGE:
        return _team_results(part, submissions)
    dates = Calendar(part.assignment).of(enrolment_of(user_id, part.assignment))
    return [_handin_result(part, each, dates) for each in submissions]


def handin_result(handin: Handin) -> MarkedResult:
    return own_results(handin.part, handin.user_id, [handin.submission])[0]


def team_result(submission: Submission) -> MarkedResult:
    """For a submission to any challenge, be that a part or not."""
    challenge = submission.sender.challenge
    if (challenge.series or challenge.recipe) and (part := _part_with(challenge.pk).first()):
        part.challenge = challenge
        return _team_results(part, [submission])[0]
    return MarkedResult(**vars(result_of(submission)))


@prepared
def _part_with(challenge_id: Slot) -> QuerySet[Part]:
    return Part.objects.filter(challenge=challenge_id).select_related("assignment")


def _handin_result(part: Part, submission: Submission, dates: Dates) -> MarkedResult:
    handin = submission.handin
    result = MarkedResult(
        id=submission.pk,
        kind=submission.kind,
        filename=submission.filename,
        received_at=submission.received_at,
        late=False,
        status=submission.status,
        message=submission.message,
        feedback=FEEDBACK.validate_python(handin.feedback) if handin.feedback else None,
    )
    points = None if handin.share is None else exercise_points(part, handin.share)
    return _earning(result, part, points, dates)


def _team_results(part: Part, submissions: list[Submission]) -> list[MarkedResult]:
    team, calendar = submissions[0].sender, Calendar(part.assignment)
    dates = calendar.of_teams(team.members.all()).get(team.pk, calendar.earliest)
    points = _challenge_points(part, submissions)
    provisional = not team.challenge.is_revealed
    return [
        _earning(
            MarkedResult(**vars(each), provisional=provisional), part, points.get(each.id), dates
        )
        for each in results_of(submissions)
    ]


def _challenge_points(part: Part, submissions: list[Submission]) -> dict[int, Decimal | None]:
    challenge = submissions[0].sender.challenge
    if not (scored := [each for each in submissions if each.status == Submission.Status.SCORED]):
        return {}
    private = is_decided_in_private(challenge)
    try:
        rubric = rubric_of(part, private=private)
    except NoRubric:
        return {}
    return {
        score.submission_id: rubric.points(
            score.private_metrics if private else score.public_metrics
        )
        for score in current_scores(scored)
    }


def _earning(
    result: MarkedResult, part: Part, points: Decimal | None, dates: Dates
) -> MarkedResult:
    late = result.late or not dates.admits(result.received_at)
    result = replace(result, assignment=part.assignment.slug, part=part.slug, late=late)
    if late or result.disqualified or result.kind == Submission.Kind.CHECK:
        return result
    earned = None if points is None else float(dates.less_penalty(points, result.received_at))
    return replace(result, points=earned, penalty=dates.penalty(result.received_at))
