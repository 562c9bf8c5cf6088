"""Reading a board. Every read is a walk along one index."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q, QuerySet

from challenges.access import Viewer
from challenges.models import Board, Challenge, Job, Member, Standing, Submission, Team
from challenges.results import rounded


@dataclass(frozen=True)
class Row:
    rank: int | None
    public_rank: int | None
    """On a private board, where the team stands on the public one."""
    team_id: int
    team: str
    baseline: bool
    score: float | None
    metrics: dict[str, float | None]
    entries: int
    submitted_at: datetime

    @property
    def rise(self) -> int | None:
        return self.public_rank - self.rank if self.public_rank and self.rank else None


@dataclass(frozen=True)
class Rung:
    """A baseline, as a step to climb."""

    name: str
    score: float | None
    hint: str


def size(board: Board) -> int:
    return board.cached("size", board.standings.count)


def teams(board: Board) -> int:
    return size(board) - len(rungs(board))


def rows(board: Board, offset: int, limit: int) -> list[Row]:
    standings = list(_in_order(board)[offset : offset + limit])
    rank = _ranked_ahead(board, standings[0]) if standings and offset else 0
    page, before = [], _public_ranks(board)
    for standing in standings:
        rank += standing.ranked
        page.append(_row(board, standing, rank, before))
    return page


def own_row(board: Board, viewer: Viewer) -> Row | None:
    if viewer.pk is None:
        return None
    member = Member.objects.filter(challenge_id=board.challenge_id, user_id=viewer.pk)
    standing = _in_order(board).filter(team=member.values("team")[:1]).first()
    if standing is None:
        return None
    return _row(board, standing, _ranked_ahead(board, standing) + 1, _public_ranks(board))


def rungs(board: Board) -> list[Rung]:
    """From the lowest to the highest."""

    def find() -> list[Rung]:
        baselines = _in_order(board).filter(team__is_baseline=True).reverse()
        return [Rung(s.team.name, _row(board, s, 0, {}).score, s.team.hint) for s in baselines]

    return board.cached("rungs", find)


def _public_ranks(board: Board) -> dict[int, int]:
    """By team, for a private board to be compared with."""
    if board.kind != Board.Kind.PRIVATE:
        return {}

    def find() -> dict[int, int]:
        live = Standing.objects.filter(
            board__challenge_id=board.challenge_id, board__kind=Board.Kind.LIVE, ranked=True
        )
        teams = live.order_by(*Standing.ORDER).values_list("team_id", flat=True)
        return {team: rank for rank, team in enumerate(teams, start=1)}

    return board.cached("public ranks", find)


def shown_name(challenge: Challenge, team: Team) -> str:
    """What everyone sees, instructors too, since any of their pages may be on a projector."""
    hide = challenge.board_shows != Challenge.Shows.NAMES and not team.is_baseline
    return team.pseudonym if hide else team.name


def still_to_score(board: Board) -> int:
    """On a private board, the submissions that were on time and may yet change it."""
    if board.kind != Board.Kind.PRIVATE:
        return 0
    waiting = board.challenge.jobs.filter(kind__in=[Job.Kind.SCORE, Job.Kind.RUN]).values(
        "subject_id"
    )
    return (
        Submission.objects.filter(pk__in=waiting, late=False)
        .exclude(kind=Submission.Kind.CHECK)
        .count()
    )


def _in_order(board: Board) -> QuerySet[Standing]:
    return board.standings.select_related("team").order_by(*Standing.ORDER)


def _ranked_ahead(board: Board, of: Standing) -> int:
    earlier = Q(received_at__lt=of.received_at) | Q(
        received_at=of.received_at, submission_id__lt=of.submission_id
    )
    at_least_as_good = board.standings.filter(ranked=True, loss__lte=of.loss)
    return at_least_as_good.filter(Q(loss__lt=of.loss) | earlier).count()


def _row(board: Board, standing: Standing, rank: int, public_ranks: dict[int, int]) -> Row:
    revision = board.challenge.revision
    metrics = rounded(revision, standing.metrics)
    return Row(
        rank=rank if standing.ranked else None,
        public_rank=public_ranks.get(standing.team_id),
        team_id=standing.team_id,
        team=shown_name(board.challenge, standing.team),
        baseline=not standing.ranked,
        score=metrics[revision.metric.name],
        metrics=metrics,
        entries=standing.entries,
        submitted_at=standing.received_at,
    )
