"""A team has its latest member's dates, so that member's going must not make its work late."""

from typing import Any

from django.contrib.auth.models import AbstractUser

from challenges.models import Submission, Team
from challenges.refusals import Conflict
from heldout.courses.marking.deadlines import Calendar, Dates
from heldout.courses.models import Assignment, Enrolment


def refuse_leaving(user: AbstractUser, team: Team, **signal: Any) -> None:
    if _lent(user, team):
        raise Conflict(
            "The team has sent work that is only in time because of your later due date, "
            "so you can no longer leave it."
        )


def hand_time_on(user: AbstractUser, team: Team, **signal: Any) -> None:
    """For a member whose account is being deleted."""
    if lent := _lent(user, team):
        assignment, dates = lent
        others = team.members.exclude(user_id=user.pk).values("user")
        kept = {"due_at": dates.due_at, "reason": "From a teammate whose account was deleted."}
        for student in Enrolment.objects.filter(course=assignment.course_id, user__in=others):
            assignment.extensions.update_or_create(enrolment=student, defaults=kept)


def _lent(user: AbstractUser, team: Team) -> tuple[Assignment, Dates] | None:
    """The team's dates, if some of its work would earn less without this member."""
    for assignment in Assignment.objects.filter(pk=team.challenge.series or 0):
        calendar = Calendar(assignment)
        together = calendar.of_teams(team.members.all()).get(team.pk)
        without = calendar.of_teams(team.members.exclude(user_id=user.pk)).get(team.pk)
        if not (together and without):
            break
        sent = team.submissions.filter(late=False).exclude(kind=Submission.Kind.CHECK)
        for at in sent.values_list("received_at", flat=True):
            if not without.admits(at) or without.penalty(at) > together.penalty(at):
                return assignment, together
    return None
