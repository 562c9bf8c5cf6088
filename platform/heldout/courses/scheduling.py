"""Keeping an assignment's challenges in step with its dates, sections, extensions and teams."""

from typing import Any

from django.db import transaction

from challenges.authoring.editing import follow_assignment
from challenges.models import Build, Challenge, Member
from challenges.teams.forming import lock_cohort
from heldout.courses.marking.deadlines import Calendar
from heldout.courses.models import Assignment, Course, Part


@transaction.atomic
def reschedule(course: Course, only: Assignment | None = None) -> None:
    """After whatever may move someone's cut-off, in the same transaction."""
    challenges = lock_cohort(course.cohort_id)
    for assignment in course.assignments.filter(pk=only.pk) if only else course.assignments.all():
        calendar = Calendar(assignment)
        closes_at = calendar.earliest.cutoff_at
        settings = {
            name: getattr(assignment, name) for name in ("published", "opens_at", "team_size")
        }
        if closes_at and assignment.opens_at:  # a section's date may lie before the opening
            closes_at = max(closes_at, assignment.opens_at)
        for challenge in (each for each in challenges if each.series == assignment.pk):
            teams = calendar.of_teams(Member.objects.filter(challenge=challenge))
            later = {
                team_id: dates.cutoff_at
                for team_id, dates in teams.items()
                if dates.cutoff_at and closes_at and dates.cutoff_at > closes_at
            }
            follow_assignment(challenge, settings | {"closes_at": closes_at}, later)


def adopt_challenge(build: Build, **signal: Any) -> None:
    """A part's own copy has been made."""
    if build.challenge and Part.objects.filter(build=build).update(challenge=build.challenge):
        follow_teams(build.challenge)


def follow_teams(challenge: Challenge, **signal: Any) -> None:
    for assignment in Assignment.objects.filter(pk=challenge.series or 0).select_related("course"):
        assert assignment.course is not None
        reschedule(assignment.course, assignment)
