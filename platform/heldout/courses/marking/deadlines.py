"""When someone's work is due, and what lateness costs."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal

from django.db.models import QuerySet
from django.utils import timezone

from challenges.models import Member
from heldout.courses.models import Assignment, Enrolment, Extension


@dataclass(frozen=True)
class Dates:
    due_at: datetime | None = None
    cutoff_at: datetime | None = None
    grace: timedelta = timedelta()
    daily_penalty: int = 0

    @property
    def is_over(self) -> bool:
        return not self.admits(timezone.now())

    @property
    def penalty_now(self) -> int:
        return 0 if self.is_over else self.penalty(timezone.now())

    def admits(self, received_at: datetime) -> bool:
        return self.cutoff_at is None or received_at <= self.cutoff_at

    def penalty(self, received_at: datetime) -> int:
        """In percent. Past the grace period, days count from the due date itself."""
        if self.due_at is None or received_at <= self.due_at + self.grace:
            return 0
        days = math.ceil((received_at - self.due_at) / timedelta(days=1))
        return min(100, days * self.daily_penalty)

    def less_penalty(self, points: Decimal, received_at: datetime) -> Decimal:
        kept = points * (100 - self.penalty(received_at)) / 100
        return kept.quantize(Decimal("0.01"), ROUND_HALF_UP)


class Calendar:
    """An assignment's dates for each of its students."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._sections: dict[str, datetime] = {}
        self.extensions: dict[int, Extension] = {}
        """By enrolment."""
        if not assignment.is_practice:
            self._sections = dict(assignment.section_dates.values_list("section", "due_at"))
            self.extensions = {each.enrolment_id: each for each in assignment.extensions.all()}

    @property
    def earliest(self) -> Dates:
        usual = self._assignment.due_at
        return self._due(usual and min([usual, *self._sections.values()]))

    def of(self, enrolment: Enrolment) -> Dates:
        """An extension never brings a date forward."""
        due_at = self._sections.get(enrolment.section, self._assignment.due_at)
        if due_at and (extension := self.extensions.get(enrolment.pk)) and extension.due_at:
            due_at = max(due_at, extension.due_at)
        return self._due(due_at)

    def of_teams(self, members: QuerySet[Member]) -> dict[int, Dates]:
        """A team has the deadline of its member with the most time, even one who was dropped."""
        if self._assignment.is_practice:
            return {}
        students = Enrolment.objects.filter(
            course=self._assignment.course_id, user__in=members.values("user")
        )
        due = {each.user_id: self.of(each).due_at for each in students.only("user", "section")}
        latest: dict[int, datetime] = {}
        for team_id, user_id in members.values_list("team", "user"):
            if due_at := due.get(user_id):
                latest[team_id] = max(due_at, latest.get(team_id, due_at))
        return {team_id: self._due(due_at) for team_id, due_at in latest.items()}

    def _due(self, due_at: datetime | None) -> Dates:
        assignment = self._assignment
        if due_at is None or assignment.due_at is None:
            return Dates()
        grace = timedelta(minutes=assignment.grace_minutes)
        late_window = (assignment.cutoff_at or assignment.due_at) - assignment.due_at
        return Dates(due_at, due_at + max(grace, late_window), grace, assignment.daily_penalty)
