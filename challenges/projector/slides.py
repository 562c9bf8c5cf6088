"""One challenge, as the projector shows it."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from challenges import access, boards
from challenges.boards import Row
from challenges.models import Board, Challenge, Team
from challenges.models.challenge import State
from challenges.pages.status import status_tag
from challenges.refusals import NotFound
from challenges.standings import counted_scores
from challenges.uncertainty.bars import Bar, Scale, scale_for
from grader.outcomes import significant

MOST_ROWS = 1_000
RECENT = 8


@dataclass(frozen=True)
class Line:
    key: int
    """Stays the same while its team moves."""
    team: str
    score: float | None
    rank: int | None
    """None for a baseline."""
    public_rank: int | None = None
    bar: Bar | None = None
    tied: bool = False
    """With the leader."""


@dataclass(frozen=True)
class Event:
    at: datetime
    team: str
    score: float


@dataclass(frozen=True)
class Slide:
    key: str
    title: str
    metric: str
    higher_is_better: bool
    state: str
    """The name of a `State`, in lower case."""
    board: str
    """public, private, overall or hidden."""
    pseudonyms: bool = False
    frozen: bool = False
    closes_at: datetime | None = None
    seconds_left: float | None = None
    """While the clock is stopped."""
    announcement: str = ""
    teams: int = 0
    without_intervals: bool = False
    lines: list[Line] = field(default_factory=list)
    revealed: list[Line] = field(default_factory=list)
    """During a reveal, the part of the private board that has been shown, from the bottom up."""
    podium_since: datetime | None = None
    """When a reveal in steps was finished."""
    recent: list[Event] = field(default_factory=list)
    """The newest first."""
    records: list[Event] = field(default_factory=list)
    """Each submission that was the best so far."""


def slide_of(slug: str) -> Slide:
    public = _board(slug, Board.Kind.PUBLIC)
    return public.cached(f"slide:{status_tag(public.challenge)}", lambda: _build(public))


def _build(public: Board) -> Slide:
    challenge = public.challenge
    slide = Slide(
        key=challenge.slug,
        title=challenge.title,
        metric=challenge.revision.metric.title,
        higher_is_better=challenge.revision.metric.higher_is_better,
        state=_state(challenge).name.lower(),
        board="hidden",
        pseudonyms=challenge.board_shows == Challenge.Shows.PSEUDONYMS,
        frozen=challenge.is_frozen,
        closes_at=challenge.closes_at,
        seconds_left=challenge.time_left.total_seconds() if challenge.time_left else None,
        announcement=challenge.announcement,
    )
    if not challenge.is_launched or not access.students_see(challenge, public.kind):
        return slide
    board = public
    if challenge.is_revealed and challenge.revision.private_rows:
        board = _board(challenge.slug, Board.Kind.PRIVATE)
    recent, records = _history(challenge)
    rows = boards.rows(board, 0, MOST_ROWS)
    scale = scale_for(rows)
    return replace(
        slide,
        board=board.kind,
        teams=boards.teams(board),
        without_intervals=bool(boards.obstacle(board)),
        lines=[_line_with_bar(row, scale) for row in rows],
        revealed=_revealed(challenge),
        podium_since=challenge.revealed_at if challenge.revealed_rank else None,
        recent=recent,
        records=records,
    )


def _state(challenge: Challenge) -> State:
    """Without private rows, a reveal has no steps to show."""
    if challenge.state == State.REVEALING and not challenge.revision.private_rows:
        return State.CLOSED
    return challenge.state


def _revealed(challenge: Challenge) -> list[Line]:
    if challenge.state != State.REVEALING or not challenge.revealed_rank:
        return []
    private = _board(challenge.slug, Board.Kind.PRIVATE)
    rows = boards.rows(private, 0, private.size)
    shown = [row for row in rows if row.rank and row.rank >= challenge.revealed_rank]
    # Without bars or ties, which would tell of those who are still to be shown.
    return list(map(_line, shown[:MOST_ROWS][::-1]))


def _history(challenge: Challenge) -> tuple[list[Event], list[Event]]:
    scores = counted_scores(challenge).filter(
        submission__team__challenge=challenge, submission__team__is_baseline=False
    )
    if challenge.frozen_at:
        scores = scores.filter(submission__scored_at__lt=challenge.frozen_at)
    columns = ("submission__scored_at", "submission__team_id", "public")
    history = list(scores.order_by("submission__scored_at", "submission_id").values_list(*columns))
    sign = 1 if challenge.revision.metric.higher_is_better else -1
    records = history[:1]
    for entry in history:
        if sign * entry[2] > sign * records[-1][2]:
            records.append(entry)
    recent = history[::-1][:RECENT]
    teams = Team.objects.in_bulk({team for _, team, _ in recent + records})

    def events(entries: list[tuple[datetime, int, float]]) -> list[Event]:
        return [
            Event(at, boards.shown_name(challenge, teams[team]), significant(score))
            for at, team, score in entries
            if team in teams  # it may have joined another just now
        ]

    return events(recent), events(records)


def _line(row: Row) -> Line:
    return Line(row.team_id, row.team, row.score, row.rank, row.public_rank)


def _line_with_bar(row: Row, scale: Scale | None) -> Line:
    bar = scale.bar(row) if scale else None
    return replace(_line(row), bar=bar, tied=bool(row.tied_with_leader))


def _board(slug: str, kind: Board.Kind) -> Board:
    if board := Board.current(slug, kind):
        return board
    raise NotFound(f"There is no challenge “{slug}”.")
