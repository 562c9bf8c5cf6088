"""Making a challenge's debrief from the submissions that count."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from pydantic import TypeAdapter

from challenges import files
from challenges.models import Board, Challenge, Job, Standing
from challenges.standings import Entry, finals
from challenges.work.loaded import Sources, solution_of
from challenges.work.reports import Reporter, predictions_of
from grader.debrief.panel import Attempt, Debrief, Finish
from grader.late_imports import LATE_IMPORT
from grader.sources import read_source


def final_board(challenge: Challenge) -> Board:
    has_private_rows = challenge.revision.private_rows > 0
    return challenge.boards.get(kind=Board.Kind.PRIVATE if has_private_rows else Board.Kind.LIVE)


def ranked(board: Board) -> list[Standing]:
    return list(board.standings.filter(ranked=True).order_by(*Standing.ORDER))


def _make(challenge: Challenge, entries: list[Entry]) -> Debrief:
    with LATE_IMPORT:
        from grader.debrief.debriefing import debrief

    entries = [entry for entry in entries if not entry.is_baseline]
    return debrief(
        solution_of(Sources.of(challenge, challenge.revision)),
        list(_finishes(challenge, entries)),
        _attempts(challenge, entries),
        predictions_of(challenge),
        lambda: read_source(files.read(challenge.test.name), challenge.revision.id_column),
    )


DEBRIEFER = Reporter(Job.Kind.DEBRIEF, TypeAdapter(Debrief), _make)


def _finishes(challenge: Challenge, entries: list[Entry]) -> Iterator[Finish]:
    metric = challenge.revision.metric
    sign = -1 if metric.higher_is_better else 1
    by_team = {team: list(own) for team, own in groupby(entries, attrgetter("team_id"))}
    live = ranked(challenge.boards.get(kind=Board.Kind.LIVE))
    public = {each.team_id: (rank, each.metrics[metric.name]) for rank, each in enumerate(live, 1)}
    for rank, standing in enumerate(ranked(final_board(challenge)), start=1):
        team = standing.team_id
        if team not in by_team or team not in public:  # it changed just now, and so did the stamp
            continue
        favourite_public, favourite = min(
            (sign * (entry.public[metric.name] or 0), entry.submission_id)
            for entry in finals(challenge, by_team[team])
        )
        yield Finish(
            team,
            rank,
            *public[team],
            private=standing.metrics[metric.name] if challenge.revision.private_rows else None,
            entries=standing.entries,
            submission=standing.submission_id,
            favourite=favourite,
            favourite_public=sign * favourite_public,
        )


def _attempts(challenge: Challenge, entries: list[Entry]) -> list[Attempt]:
    metric = challenge.revision.metric.name
    in_order = sorted(entries, key=attrgetter("received_at", "submission_id"))
    return [
        Attempt(
            entry.team_id,
            (entry.received_at - in_order[0].received_at).total_seconds(),
            entry.public[metric] or 0,
            entry.private.get(metric),
        )
        for entry in in_order
    ]
