"""All that a student may see of a submission to a part: any result, and what it earns."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

from django.db.models import QuerySet

from challenges.models import Submission, Team
from challenges.prepared import Slot, prepared
from challenges.results import Result, current_scores, results_of, team_submissions
from heldout.courses.access import enrolment_of
from heldout.courses.marking.deadlines import Calendar, Dates
from heldout.courses.marking.exercises import exercise_points
from heldout.courses.marking.rubric import NoRubric, is_decided_in_private, rubric_of
from heldout.courses.models import Handin, Part
from heldout.courses.work.grading import FEEDBACK


def sent_to(part: Part, user_id: int | None) -> QuerySet[Submission]:
    """By someone or their team. Newest first, and without checks."""
    if part.kind == Part.Kind.CHALLENGE:
        teams = Team.objects.filter(challenge=part.challenge_id, members__user=user_id or 0)
        return team_submissions(teams.select_related("challenge__revision").first())
    theirs = Submission.objects.filter(handin__part=part, handin__user=user_id or 0)
    return theirs.exclude(kind=Submission.Kind.CHECK).select_related("handin").order_by("-pk")


def own_results(part: Part, user_id: int | None, submissions: Iterable[Submission]) -> list[Result]:
    """For some of what `sent_to` gives."""
    if not (submissions := list(submissions)):
        return []
    if part.kind == Part.Kind.CHALLENGE:
        return results_of(submissions)
    dates = Calendar(part.assignment).of(enrolment_of(user_id, part.assignment))
    return [_handin_result(part, each, dates) for each in submissions]


def handin_result(handin: Handin) -> Result:
    return own_results(handin.part, handin.user_id, [handin.submission])[0]


def mark_results(submissions: list[Submission], results: list[Result]) -> list[Result]:
    """Those of one team, if its challenge is a part."""
    team = submissions[0].sender
    challenge = team.challenge
    if not (part := _part_with(challenge.pk).first()):
        return results
    part.challenge, calendar = challenge, Calendar(part.assignment)
    dates = calendar.of_teams(team.members.all()).get(team.pk, calendar.earliest)
    points, provisional = _challenge_points(part, submissions), not challenge.is_revealed
    return [
        _earning(replace(each, provisional=provisional), part, points.get(each.id), dates)
        for each in results
    ]


@prepared
def _part_with(challenge_id: Slot) -> QuerySet[Part]:
    return Part.objects.filter(challenge=challenge_id).select_related("assignment")


def _handin_result(part: Part, submission: Submission, dates: Dates) -> Result:
    handin = submission.handin
    result = Result(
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


def _challenge_points(part: Part, submissions: list[Submission]) -> dict[int, Decimal | None]:
    challenge = submissions[0].sender.challenge
    private = is_decided_in_private(challenge)
    try:
        rubric = rubric_of(part, private=private)
    except NoRubric:
        return {}
    return {
        score.submission_id: rubric.points(
            score.private_metrics if private else score.public_metrics
        )
        for score in current_scores(submissions)
    }


def _earning(result: Result, part: Part, points: Decimal | None, dates: Dates) -> Result:
    late = result.late or not dates.admits(result.received_at)
    result = replace(result, assignment=part.assignment.slug, part=part.slug, late=late)
    if late or result.disqualified or result.kind == Submission.Kind.CHECK:
        return result
    earned = None if points is None else float(dates.less_penalty(points, result.received_at))
    return replace(result, points=earned, penalty=dates.penalty(result.received_at))
