"""From single fits to scores across the folds, and the points of the curve."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean, stdev

from grader.pipelines.validation.fits import SHARES, WHOLE, Fit
from grader.pipelines.validation.folds import FEWEST_FOLDS
from grader.wording import count


@dataclass(frozen=True)
class Point:
    """Means across the folds."""

    rows: int
    training: float
    validation: float
    spread: float
    """The standard deviation of the validation scores."""


def scored(fits: Sequence[Fit], metric: str, share: float = WHOLE) -> list[Fit]:
    return [
        fit
        for fit in fits
        if fit.step.share == share
        and fit.training.get(metric) is not None
        and fit.validation.get(metric) is not None
    ]


def score_pairs(fits: Sequence[Fit], metric: str) -> tuple[list[float], list[float]]:
    """The training and the validation scores of fits that are `scored`."""
    training = [value for fit in fits if (value := fit.training[metric]) is not None]
    return training, [value for fit in fits if (value := fit.validation[metric]) is not None]


def point_of(fits: Sequence[Fit], metric: str, share: float = WHOLE) -> Point | None:
    """Every point rests on the same folds, or the curve would compare folds and not sizes."""
    folds = {fit.step.fold for fit in scored(fits, metric)}
    own = [fit for fit in scored(fits, metric, share) if fit.step.fold in folds]
    if len(own) < max(len(folds), FEWEST_FOLDS):
        return None
    training, validation = score_pairs(own, metric)
    rows = round(mean(fit.rows for fit in own))
    return Point(rows, mean(training), mean(validation), stdev(validation))


def curve_of(fits: Sequence[Fit], metric: str) -> list[Point]:
    points = (point_of(fits, metric, share) for share in sorted(SHARES))
    curve = list({point.rows: point for point in points if point}.values())
    return curve if len(curve) > 1 else []


def omissions(fits: Sequence[Fit], metric: str, folds: int, out_of_time: bool) -> list[str]:
    """What is missing from the scores and the curve, and why."""
    whole = [fit for fit in fits if fit.step.share == WHOLE]
    failed = [fit for fit in whole if fit.fault]
    notes = []
    if failed:
        notes.append(f"The model failed on {len(failed)} of the {folds} folds. {failed[0].fault}")
    if undefined := len(whole) - len(failed) - len(scored(fits, metric)):
        notes.append(
            f"There is no score on {undefined} of the {folds} folds, as when a class is absent "
            "or the predictions are out of the metric's range."
        )
    if small := [fit for fit in fits if fit.fault and fit.step.share != WHOLE]:
        largest = max(small, key=lambda fit: fit.rows)
        notes.append(
            f"The curve leaves out {count(len(small), 'size')} too small for this model, which "
            f"needs no mending. With {count(largest.rows, 'row')}: {largest.fault}"
        )
    if out_of_time:
        notes.append(
            f"The model is slow, so there was time for {len(whole)} of the {folds} folds and "
            f"{len(curve_of(fits, metric))} of the curve's {len(SHARES)} points."
        )
    return notes
