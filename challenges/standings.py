"""Which submission stands for a team on each board. Callers hold the challenge's lock."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db.models import F, QuerySet

from challenges.models import Board, Challenge, Score, Standing, Team
from challenges.prepared import Slot, prepared
from grader.metrics.metric import Metric
from grader.outcomes import Scores

_NEXT_VERSION = F("version") + 1


@dataclass(frozen=True)
class Entry:
    """A submission that counts: on time, not disqualified, and with a public score."""

    team_id: int
    is_baseline: bool
    submission_id: int
    received_at: datetime
    scored_at: datetime | None
    picked: bool
    public: Scores
    private: Scores


_ENTRY_COLUMNS = (
    "submission__team_id",
    "submission__team__is_baseline",
    "submission_id",
    "submission__received_at",
    "submission__scored_at",
    "submission__picked",
    "public_metrics",
    "private_metrics",
)


def update_standings(challenge: Challenge, team: Team | None = None, unseen: bool = False) -> None:
    """Work one team's standings out anew from its submissions, or every team's.

    `unseen` is for what a freeze hides, which must not even change the public board's version.
    """
    boards = {board.kind: board for board in _boards(challenge.pk).all()}
    standings = [
        standing
        for _, entries in groupby(counted_entries(challenge, team), attrgetter("team_id"))
        for standing in _standings(challenge, boards, list(entries))
    ]
    _replace(challenge, team, standings)
    touch_boards(challenge, unseen)


def clear_standings(challenge: Challenge, team: Team | None = None) -> None:
    """Before deleting teams or submissions, whose cascade would leave the boards' sizes wrong."""
    _replace(challenge, team, [])
    touch_boards(challenge)


def _replace(challenge: Challenge, team: Team | None, standings: list[Standing]) -> None:
    growth = Counter(standing.board_id for standing in standings)
    if team:
        growth.subtract(_boards_with(team.pk).all())
        _standings_of(team.pk).delete()
    else:
        challenge.boards.update(size=0)
        Standing.objects.filter(board__challenge=challenge).delete()
    Standing.objects.bulk_create(standings)
    for board_id, change in growth.items():
        if change:
            _board(board_id).compute(size=F("size") + change)


def touch_boards(challenge: Challenge, unseen: bool = False) -> None:
    """Changed or not, so that no version tells anything about a private score."""
    (_unseen_boards if unseen else _boards)(challenge.pk).compute(version=_NEXT_VERSION)


@prepared
def _boards(challenge_id: Slot) -> QuerySet[Board]:
    return Board.objects.filter(challenge=challenge_id)


@prepared
def _board(board_id: Slot) -> QuerySet[Board]:
    return Board.objects.filter(pk=board_id)


@prepared
def _boards_with(team_id: Slot) -> QuerySet[Standing, int]:
    return Standing.objects.filter(team=team_id).values_list("board", flat=True)


@prepared
def _unseen_boards(challenge_id: Slot) -> QuerySet[Board]:
    return Board.objects.filter(challenge=challenge_id).exclude(kind=Board.Kind.PUBLIC)


@prepared
def _standings_of(team_id: Slot) -> QuerySet[Standing]:
    return Standing.objects.filter(team=team_id)


def is_after_freeze(challenge: Challenge, scored_at: datetime | None) -> bool:
    return bool(challenge.frozen_at and scored_at and scored_at >= challenge.frozen_at)


def final_ids(challenge: Challenge, team: Team) -> set[int]:
    return {
        entry.submission_id for entry in finals(challenge, list(counted_entries(challenge, team)))
    }


def counted_scores(challenge: Challenge) -> QuerySet[Score]:
    return _counted(challenge.revision_id)


def _counted(revision_id: int) -> QuerySet[Score]:
    return Score.objects.filter(
        revision_id=revision_id,
        public__isnull=False,
        submission__late=False,
        submission__disqualified=False,
        submission__team__disqualified=False,
    )


def counted_entries(challenge: Challenge, team: Team | None) -> Iterator[Entry]:
    """Team by team."""
    if team:
        return (Entry(*row) for row in _team_entries(challenge.revision_id, team.pk).all())
    return entries_of(counted_scores(challenge).filter(submission__team__challenge=challenge))


def entries_of(scores: QuerySet[Score]) -> Iterator[Entry]:
    rows = scores.order_by("submission__team_id").values_list(*_ENTRY_COLUMNS)
    return (Entry(*row) for row in rows.iterator())


@prepared
def _team_entries(revision_id: Slot, team_id: Slot) -> QuerySet[Score, Any]:
    return _counted(revision_id).filter(submission__team=team_id).values_list(*_ENTRY_COLUMNS)


def finals(
    challenge: Challenge, entries: list[Entry], worth: Callable[[Entry], float] = lambda entry: 0
) -> list[Entry]:
    """The team's picks, filled up with its best public submissions, of those worth the most."""
    metric = challenge.revision.metric
    by_preference = sorted(
        entries, key=lambda e: (not e.picked, -worth(e), _order(metric, e, e.public))
    )
    return by_preference[: challenge.final_picks]


def _standings(
    challenge: Challenge, boards: dict[str, Board], entries: list[Entry]
) -> Iterator[Standing]:
    metric = challenge.revision.metric
    # The baselines stay, however early the freeze.
    seen = [e for e in entries if e.is_baseline or not is_after_freeze(challenge, e.scored_at)]
    contenders = {
        Board.Kind.PUBLIC: [(entry, entry.public) for entry in seen],
        Board.Kind.LIVE: [(entry, entry.public) for entry in entries],
        Board.Kind.PRIVATE: [(entry, entry.private) for entry in finals(challenge, entries)],
    }
    for kind, candidates in contenders.items():
        defined = [(e, scores) for e, scores in candidates if scores.get(metric.name) is not None]
        if defined:
            best, scores = min(defined, key=lambda candidate: _order(metric, *candidate))
            yield Standing(
                board=boards[kind],
                team_id=best.team_id,
                submission_id=best.submission_id,
                loss=_loss(metric, scores),
                received_at=best.received_at,
                metrics=scores,
                entries=len(seen if kind == Board.Kind.PUBLIC else entries),
                ranked=not best.is_baseline,
            )


def _order(metric: Metric, entry: Entry, scores: Scores) -> tuple[float, datetime, int]:
    """As `Standing.ORDER`: the earlier submission wins a tie."""
    return _loss(metric, scores), entry.received_at, entry.submission_id


def _loss(metric: Metric, scores: Scores) -> float:
    score = scores[metric.name]
    assert score is not None
    return -score if metric.higher_is_better else score
