"""A challenge part's mark: from public scores until the reveal, and then from private ones."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from functools import cache

from django.db.models import QuerySet

from challenges.models import Challenge, Job, Member, Submission, Team
from challenges.standings import Entry, counted_scores, entries_of, finals
from heldout.courses.marking.cells import Cell, State, best_of, graded
from heldout.courses.marking.deadlines import Calendar, Dates
from heldout.courses.marking.rubric import NoRubric, is_decided_in_private, rubric_of
from heldout.courses.models import Part

TeamCell = Callable[[int | None, Dates], Cell]
"""From a user's id, and the dates that hold if they are in no team."""


def challenge_cells(part: Part, calendar: Calendar, users: Collection[int] | None) -> TeamCell:
    """For those users, or else for all."""
    try:
        public = rubric_of(part, private=False)
        assert part.challenge is not None
        challenge, private = part.challenge, is_decided_in_private(part.challenge)
        deciding = rubric_of(part, private=True) if private else public
    except NoRubric as problem:
        ungraded = Cell(State.UNGRADED, comment=str(problem))
        return lambda user_id, dates: ungraded
    teams, members = challenge.teams.all(), Member.objects.filter(challenge=challenge)
    if users is not None:
        theirs = list(members.filter(user__in=users).values_list("team", flat=True))
        teams, members = Team.objects.filter(pk__in=theirs), Member.objects.filter(team__in=theirs)
    team_of = dict(members.values_list("user", "team"))
    team_dates = calendar.of_teams(members)
    entries = defaultdict(list)
    for entry in entries_of(counted_scores(challenge).filter(submission__team__in=teams)):
        entries[entry.team_id].append(entry)
    others = _uncounted(challenge, teams)
    disqualified = set(teams.filter(disqualified=True).values_list("pk", flat=True))
    rescoring = challenge.jobs.filter(kind=Job.Kind.RESCORE).exists()

    @cache
    def team_cell(team_id: int, dates: Dates) -> Cell:
        if team_id in disqualified:
            return Cell(State.UNGRADED, comment="The team is disqualified.")

        def worth(entry: Entry) -> float:
            """A late upload can push one that earns more out of the board's default picks."""
            points = public.points(entry.public) or Decimal(0)
            return float(dates.less_penalty(points, entry.received_at))

        in_time = [entry for entry in entries[team_id] if dates.admits(entry.received_at)]
        statuses = {status for status, at in others[team_id] if dates.admits(at)}
        cells = []
        counted = finals(challenge, in_time) + finals(challenge, in_time, worth)
        for entry in {each.submission_id: each for each in counted}.values():
            points = deciding.points(entry.private if private else entry.public)
            if points is None:
                statuses.add(Submission.Status.SCORED)
            else:
                cells.append(graded(points, dates, entry.submission_id, entry.received_at))
        if rescoring and in_time:
            statuses.add(Submission.Status.QUEUED)
        cell = best_of(cells, statuses, part.points, dates)
        is_provisional = cell.state == State.GRADED and not challenge.is_revealed
        return replace(cell, state=State.PROVISIONAL) if is_provisional else cell

    def cell_of(user_id: int | None, dates: Dates) -> Cell:
        team_id = team_of.get(user_id or 0, 0)
        return team_cell(team_id, team_dates.get(team_id, dates))

    return cell_of


def _uncounted(
    challenge: Challenge, teams: QuerySet[Team]
) -> dict[int, list[tuple[str, datetime]]]:
    """By team, the status and time of what is on no board, also because of an early reveal."""
    sent = Submission.objects.filter(team__in=teams).exclude(kind=Submission.Kind.CHECK)
    counted = counted_scores(challenge).filter(submission__team__in=teams)
    found = defaultdict(list)
    rows = sent.exclude(pk__in=counted.values("submission"))
    for team_id, status, at, disqualified in rows.values_list(
        "team", "status", "received_at", "disqualified"
    ):
        found[team_id].append((Submission.Status.REJECTED if disqualified else status, at))
    return found
