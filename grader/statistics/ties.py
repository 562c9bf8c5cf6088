"""Whether a gap between two scores on the same rows could be luck."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from grader.metrics.metric import Array, Kind, Metric
from grader.statistics.bootstrap import widening
from grader.statistics.tails import tail

_FALSE_MARKS = 0.05
# One absurd prediction swells the standard error as much as the gap, and would tie any score with
# the best. Equally good models stay below twice the better one's error. Not so by log loss, where a
# half for every row has no error at all, and where no row can cost an absurd amount.
_MOST_ERRORS_OF_THE_BETTER = 5
_STEPS = np.iinfo(np.int16).max


@dataclass(frozen=True)
class Drawn:
    """A score, and how far each draw lies from it, packed into two bytes a draw."""

    score: float
    packed: bytes

    @classmethod
    def of(cls, score: float, draws: Array) -> Drawn:
        shifts = np.where(np.isfinite(draws), draws - score, 0)
        step = np.abs(shifts).max() / _STEPS or 1.0
        steps = np.rint(shifts / step).astype("<i2")
        return cls(score, np.array(step, "<f8").tobytes() + steps.tobytes())


def chances_of_luck(
    metric: Metric, blocks: float | None, better: Drawn, others: Sequence[Drawn]
) -> list[float]:
    """For each of the others, how often an equally good model would lie that far behind."""
    own, shifts = _shifts([better]), _shifts(others)
    gaps = np.abs([other.score - better.score for other in others])
    with np.errstate(all="ignore"):
        errors = np.subtract(shifts, own, out=shifts).std(axis=1)
        if metric.takes is Kind.NUMBER:
            errors = np.fmin(errors, _MOST_ERRORS_OF_THE_BETTER * own.std())
        distances = np.where(gaps, gaps / (errors * widening(blocks)), 0)
    return [tail(distance, blocks) for distance in distances.tolist()]


def is_tied(chance_of_luck: float, teams: int = 2) -> bool:
    """The leader was picked as the best of all, so every ordered pair of teams counts as a try."""
    return teams < 2 or chance_of_luck >= _FALSE_MARKS / (teams * (teams - 1))


def _shifts(drawn: Sequence[Drawn]) -> Array:
    raw = np.frombuffer(b"".join(each.packed for each in drawn), np.uint8).reshape(len(drawn), -1)
    return np.asarray(raw[:, 8:].view("<i2") * raw[:, :8].view("<f8"))
