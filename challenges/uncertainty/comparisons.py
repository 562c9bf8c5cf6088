"""Whether a submission really beats its team's earlier best, and a baseline. On the public rows.

Rivals are found on every read, so that a merge or a disqualification leaves nothing out of date.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from django.db.models import QuerySet

from challenges.models import Board, Draws, Resampling, Score, Standing, Team
from challenges.prepared import Slot, prepared
from grader.statistics.intervals import Interval
from grader.statistics.ties import Drawn, chances_of_luck, is_tied


@dataclass(frozen=True)
class Comparison:
    name: str
    """The earlier submission's file, or the baseline's name."""
    score: float
    """The other's."""
    verdict: Literal["better", "tied", "worse"]
    """`tied` where the difference could be luck."""


@dataclass(frozen=True)
class Uncertainty:
    public_interval: Interval | None = None
    private_interval: Interval | None = None
    previous_best: Comparison | None = None
    baseline: Comparison | None = None
    """The strongest that its score passes, or else the weakest."""
    obstacle: str = ""
    """Why the public scores of this challenge have no intervals."""


class _Rival(NamedTuple):
    submission_id: int
    name: str
    score: float


def uncertainties(team: Team, scores: list[Score]) -> Iterator[tuple[int, Uncertainty]]:
    """By submission, for those whose draws are ready, and their rivals' too."""
    if not (ready := [score for score in scores if score.resampled]):
        return
    challenge, revision = team.challenge, team.challenge.revision
    [resampling] = _resampling(revision.pk).all()
    sign = 1 if revision.metric.higher_is_better else -1
    history = _history(revision.pk, team.pk).all()
    baselines = [
        _Rival(pk, name, -sign * loss) for pk, name, loss in _baselines(challenge.pk).all()
    ]
    rivals = {
        score.submission_id: (
            _previous_best(history, score, sign),
            _nearest_baseline(baselines, score, sign),
        )
        for score in ready
    }
    wanted = {*rivals, *(each.submission_id for two in rivals.values() for each in two if each)}
    found = Draws.objects.filter(score__revision=revision, score__submission__in=wanted)
    columns = ("score__submission", "public", "public_interval", "private_interval")
    draws = {pk: rest for pk, *rest in found.values_list(*columns)}

    def compare(score: Score, rival: _Rival | None) -> Comparison | None:
        if rival is None or score.public is None:
            return None
        own = Drawn(score.public, bytes(draws[score.submission_id][0]))
        other = Drawn(rival.score, bytes(draws[rival.submission_id][0]))
        if not (own.packed and other.packed):
            return None
        worse, better = sorted((own, other), key=lambda drawn: sign * drawn.score)
        [chance] = chances_of_luck(revision.metric, resampling.public_blocks, better, [worse])
        if is_tied(chance):
            return Comparison(rival.name, rival.score, "tied")
        return Comparison(rival.name, rival.score, "better" if better is own else "worse")

    for score in ready:
        pk, (previous, baseline) = score.submission_id, rivals[score.submission_id]
        if pk in draws and all(each.submission_id in draws for each in rivals[pk] if each):
            _, public, private = draws[pk]
            uncertainty = Uncertainty(
                public and (public[0], public[1]),
                (private[0], private[1]) if private and challenge.is_revealed else None,
                compare(score, previous),
                compare(score, baseline),
                resampling.public_obstacle,
            )
            yield pk, uncertainty


def _previous_best(history: list[Any], score: Score, sign: int) -> _Rival | None:
    earlier = []
    for pk, filename, public, disqualified in history:
        if pk == score.submission_id:
            break
        if public is not None and not disqualified:
            earlier.append(_Rival(pk, filename, public))
    return max(earlier, key=lambda rival: sign * rival.score, default=None)


def _nearest_baseline(baselines: list[_Rival], score: Score, sign: int) -> _Rival | None:
    if score.public is None or not baselines:
        return None
    strongest_first = sorted(baselines, key=lambda each: (-sign * each.score, each.submission_id))
    passed = (each for each in strongest_first if sign * each.score < sign * score.public)
    return next(passed, strongest_first[-1])


@prepared
def _resampling(revision_id: Slot) -> QuerySet[Resampling]:
    return Resampling.objects.filter(revision=revision_id)


@prepared
def _history(revision_id: Slot, team_id: Slot) -> QuerySet[Score, Any]:
    scores = Score.objects.filter(revision=revision_id, submission__team=team_id)
    columns = ("submission", "submission__filename", "public", "submission__disqualified")
    return scores.order_by("submission__received_at", "submission_id").values_list(*columns)


@prepared
def _baselines(challenge_id: Slot) -> QuerySet[Standing, Any]:
    public = Standing.objects.filter(board__challenge=challenge_id, board__kind=Board.Kind.PUBLIC)
    return public.filter(ranked=False).values_list("submission", "team__name", "loss")
