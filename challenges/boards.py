"""Reading a board. Every read is a walk along one index."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Count, F, FilteredRelation, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from challenges.access import Viewer
from challenges.models import Board, Challenge, Job, Member, Standing, Submission, Team
from challenges.prepared import Slot, prepared
from challenges.results import rounded
from grader.outcomes import Scores
from grader.statistics.intervals import Interval
from grader.statistics.ties import is_tied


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
    interval: Interval | None
    tied_with_leader: bool | None
    """None for a baseline, and until it has been compared with the present leader."""

    @property
    def rise(self) -> int | None:
        return self.public_rank - self.rank if self.public_rank and self.rank else None


@dataclass(frozen=True)
class Rung:
    """A baseline, as a step to climb."""

    name: str
    score: float | None
    hint: str


class _Place(NamedTuple):
    """What a row needs of a standing and its team. Whole models cost several times as much."""

    team_id: int
    team__name: str
    team__pseudonym: str
    ranked: bool
    loss: float
    received_at: datetime
    submission_id: int
    metrics: Scores
    entries: int
    estimate__low: float | None
    estimate__high: float | None
    estimate__leader: int | None
    estimate__chance_of_luck: float | None
    leader: int | None
    teams: int

    @property
    def interval(self) -> Interval | None:
        low, high = self.estimate__low, self.estimate__high
        return None if low is None or high is None else (low, high)

    @property
    def tied_with_leader(self) -> bool | None:
        chance = self.estimate__chance_of_luck
        if chance is None or not self.ranked or self.estimate__leader != self.leader:
            return None
        return is_tied(chance, self.teams)


def obstacle(board: Board) -> str:
    """Why it has no intervals, if that is known."""
    resampling = getattr(board.challenge.revision, "resampling", None)
    return str(getattr(resampling, f"{board.part}_obstacle", ""))


def teams(board: Board) -> int:
    return board.cached("teams", _ranked(board.pk).count)


def rows(board: Board, offset: int, limit: int) -> list[Row]:
    found = _places(board.pk, board.challenge.revision_id).all(offset, limit)
    places = list(map(_Place._make, found))
    ahead = _ranked_ahead(board, places[0]) if places and offset else 0
    return list(_rows(board, places, ahead))


def own_row(board: Board, viewer: Viewer) -> Row | None:
    if viewer.pk is None:
        return None
    found = _own_place(board.pk, board.challenge.revision_id, board.challenge_id, viewer.pk).first()
    if found is None:
        return None
    place = _Place._make(found)
    return next(_rows(board, [place], _ranked_ahead(board, place)))


def rungs(board: Board) -> list[Rung]:
    """From the lowest to the highest."""

    def find() -> list[Rung]:
        baselines = board.standings.filter(ranked=False).select_related("team")
        revision = board.challenge.revision
        return [
            Rung(s.team.name, rounded(revision, s.metrics)[revision.metric.name], s.team.hint)
            for s in baselines.order_by(*Standing.ORDER).reverse()
        ]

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
    return _shown_name(challenge, team.name, team.pseudonym, team.is_baseline)


def _shown_name(challenge: Challenge, name: str, pseudonym: str, is_baseline: bool) -> str:
    return name if is_baseline or challenge.board_shows == Challenge.Shows.NAMES else pseudonym


def still_to_score(board: Board) -> int:
    """On a private board, the submissions that were on time and may yet change it."""
    if board.kind != Board.Kind.PRIVATE:
        return 0
    challenge = board.challenge
    jobs = challenge.jobs.filter(kind__in=[Job.Kind.SCORE, Job.Kind.RUN])
    waiting = Q(pk__in=jobs.values("subject_id"))
    # In this order, since a build ends by starting the rescoring.
    if challenge.is_being_built or challenge.jobs.filter(kind=Job.Kind.RESCORE).exists():
        waiting |= Q(team__challenge=challenge, status=Submission.Status.SCORED)
    on_time = Submission.objects.filter(waiting, late=False, team__is_baseline=False)
    return on_time.exclude(kind=Submission.Kind.CHECK).count()


def _rows(board: Board, places: list[_Place], ranked_ahead: int) -> Iterator[Row]:
    challenge, rank, public_ranks = board.challenge, ranked_ahead, _public_ranks(board)
    revision = challenge.revision
    for place in places:
        rank += place.ranked
        metrics = rounded(revision, place.metrics)
        yield Row(
            rank=rank if place.ranked else None,
            public_rank=public_ranks.get(place.team_id),
            team_id=place.team_id,
            team=_shown_name(challenge, place.team__name, place.team__pseudonym, not place.ranked),
            baseline=not place.ranked,
            score=next(iter(metrics.values())),  # the first one ranks
            metrics=metrics,
            entries=place.entries,
            submitted_at=place.received_at,
            interval=place.interval,
            tied_with_leader=place.tied_with_leader,
        )


def _ranked_ahead(board: Board, of: _Place) -> int:
    return _ahead(board.pk, of.loss, of.received_at, of.submission_id).count()


def _with_estimates(board_id: Slot, revision_id: Slot) -> QuerySet[Standing, Any]:
    """The leader and the number of teams come in the same statement, so they fit its rows."""
    standings = Standing.objects.filter(board=board_id)
    leader = standings.filter(ranked=True).order_by(*Standing.ORDER).values("submission")[:1]
    baselines = standings.filter(ranked=False).values("board").annotate(all=Count("*"))
    fits = Q(submission__estimates__board=board_id, submission__estimates__revision=revision_id)
    return standings.annotate(
        estimate=FilteredRelation("submission__estimates", condition=fits),
        leader=Subquery(leader),
        teams=F("board__size") - Coalesce(Subquery(baselines.values("all")), 0),
    ).values_list(*_Place._fields)


@prepared
def _places(board_id: Slot, revision_id: Slot) -> QuerySet[Standing, Any]:
    return _with_estimates(board_id, revision_id).order_by(*Standing.ORDER)


@prepared
def _own_place(
    board_id: Slot, revision_id: Slot, challenge_id: Slot, user_id: Slot
) -> QuerySet[Standing, Any]:
    team = Member.objects.filter(challenge_id=challenge_id, user_id=user_id).values("team")[:1]
    return _with_estimates(board_id, revision_id).filter(team=team)


@prepared
def _ranked(board_id: Slot) -> QuerySet[Standing]:
    return Standing.objects.filter(board=board_id, ranked=True)


@prepared
def _ahead(board_id: Slot, loss: Slot, at: Slot, submission_id: Slot) -> QuerySet[Standing]:
    earlier = Q(received_at__lt=at) | Q(received_at=at, submission_id__lt=submission_id)
    at_least_as_good = Standing.objects.filter(board=board_id, ranked=True, loss__lte=loss)
    return at_least_as_good.filter(Q(loss__lt=loss) | earlier)
