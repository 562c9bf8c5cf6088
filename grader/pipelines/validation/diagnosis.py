"""Whether the folds show underfitting or overfitting. Most often they show neither for sure."""

import math
from collections.abc import Sequence
from enum import StrEnum, auto
from statistics import mean, stdev

from grader.metrics.metric import Metric
from grader.pipelines.validation.fits import Fit
from grader.pipelines.validation.folds import Scheme
from grader.pipelines.validation.summary import score_pairs, scored

# Student's t at 97.5%, by the number of folds. With two, next to nothing is beyond noise.
_T = {2: 12.706, 3: 4.303, 4: 3.182, 5: 2.776}
# What a difference must come to, as a share of the way from a constant guess to the best score
# in sight. Overfitting needs more, since every model does a little better on its own rows.
_OVER, _UNDER = 0.1, 0.05


class Diagnosis(StrEnum):
    UNDERFITTING = auto()
    OVERFITTING = auto()


def diagnose(
    fits: Sequence[Fit], metric: Metric, baseline: float | None, public_share: float
) -> Diagnosis | None:
    """`baseline` is the best baseline's public score, which shows what can be reached.
    `public_share` is the number of public rows over that of the training rows."""
    fits = scored(fits, metric.name)
    guesses = [fit.guess for fit in fits if fit.guess is not None]
    if len(fits) not in _T or len(guesses) < len(fits):
        return None
    sign = 1 if metric.higher_is_better else -1
    training, validation = ([sign * s for s in each] for each in score_pairs(fits, metric.name))
    guess, best = sign * mean(guesses), -math.inf if baseline is None else sign * baseline
    learnt = mean(training) - guess
    way = max(learnt, best - guess)
    if way <= 0:
        return None
    # One wild fold, as a high polynomial gives, would otherwise hide the gap in its own noise.
    gaps = [min(seen - unseen, way) for seen, unseen in zip(training, validation, strict=True)]
    if learnt > way / 2 and mean(gaps) > max(_OVER * way, _noise(gaps)):
        return Diagnosis.OVERFITTING
    # The baseline's score has the noise of the public rows.
    noise = _noise(validation) * math.sqrt(1 + 1 / public_share)
    if best - mean(training) > max(_UNDER * way, noise):
        return Diagnosis.UNDERFITTING
    return None


def in_words(diagnosis: Diagnosis, scheme: Scheme) -> str:
    if diagnosis is Diagnosis.UNDERFITTING:
        return (
            "This model underfits: even on the rows that it learnt from, it does clearly worse "
            "than the best baseline does on new ones, so try better features or a more flexible "
            "model."
        )
    unless = {
        Scheme.TIME: ", unless the data changes over time",
        Scheme.FORECAST: ", unless the series changes over time",
    }.get(scheme, "")
    return (
        f"This model overfits{unless}: it does clearly better on the rows that it learnt from "
        "than on held-out ones, so see whether a simpler model gets a better validation score."
    )


def _noise(scores: Sequence[float]) -> float:
    return _T[len(scores)] * stdev(scores) / math.sqrt(len(scores))
