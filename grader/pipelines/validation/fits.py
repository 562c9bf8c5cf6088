"""Which fits a validation consists of, and which of them there is time for."""

from collections.abc import Sequence
from dataclasses import dataclass, field

WHOLE = 1.0
# Of a fold's rows. The cross-validation comes first, then the points that say most of the curve.
SHARES = (WHOLE, 0.25, 0.5, 0.1, 0.75)
TIME_LIMITS = 2
"""How many of a challenge's time limits all fits may take together."""


@dataclass(frozen=True)
class Step:
    fold: int
    share: float


@dataclass(frozen=True)
class Fit:
    """It can be stored as JSON. Scores are by the metric's name."""

    step: Step
    rows: int
    seconds: float
    training: dict[str, float | None] = field(default_factory=dict)
    validation: dict[str, float | None] = field(default_factory=dict)
    guess: float | None = None
    """The validation score of predicting the same for every row."""
    fault: str = ""
    """Why it has no scores."""


def steps_left(fits: Sequence[Fit], folds: int) -> list[Step]:
    """The curve uses the folds that could be fitted, and gives up a share that fails on one."""
    done = {fit.step for fit in fits}
    failed = [fit.step for fit in fits if fit.fault]
    sound = [fold for fold in range(folds) if Step(fold, WHOLE) not in failed]
    shares = [share for share in SHARES if share == WHOLE or all(s.share != share for s in failed)]
    return [step for share in shares for fold in sound if (step := Step(fold, share)) not in done]


def seconds_left(fits: Sequence[Fit], time_limit: float) -> float:
    """For the next fit. 0 if it would hardly be enough."""
    left = TIME_LIMITS * time_limit - sum(fit.seconds for fit in fits)
    needed = min((fit.seconds for fit in fits if fit.step.share == WHOLE), default=0)
    return min(left, time_limit) if left > needed else 0
