"""A validation goes on in turns, so that it holds no worker for long."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from grader.pipelines.dataset import Dataset
from grader.pipelines.validation.fits import Fit, seconds_left, steps_left
from grader.pipelines.validation.fitting import fit_fold
from grader.pipelines.validation.folds import FEWEST_FOLDS, Folding, Scheme
from grader.sandbox import Limits, Sandbox


@dataclass(frozen=True)
class Progress:
    """It can be stored as JSON."""

    scheme: Scheme | None = None
    folds: int = 0
    notes: tuple[str, ...] = ()
    fits: tuple[Fit, ...] = ()
    is_over: bool = False
    out_of_time: bool = False


def advance(
    progress: Progress,
    sandbox: Sandbox,
    dataset: Dataset,
    folding: Folding,
    file: bytes,
    filename: str,
    limits: Limits,
    turn: float,
    meanwhile: Callable[[], None] = lambda: None,
) -> Progress:
    """Starts no further fit after `turn` seconds. `limits` are those of a submission."""
    folds, end = folding.folds, time.monotonic() + turn
    progress = replace(progress, scheme=folding.scheme, folds=len(folds), notes=folding.notes)
    while len(folds) >= FEWEST_FOLDS and (steps := steps_left(progress.fits, len(folds))):
        if not (seconds := seconds_left(progress.fits, limits.seconds)):
            return replace(progress, is_over=True, out_of_time=True)
        step, own_limits = steps[0], replace(limits, seconds=seconds)
        fit = fit_fold(
            sandbox, dataset, folds[step.fold], step, file, filename, own_limits, meanwhile
        )
        if fit.fault and seconds < limits.seconds and fit.seconds >= seconds:
            return replace(progress, is_over=True, out_of_time=True)
        progress = replace(progress, fits=(*progress.fits, fit))
        if time.monotonic() >= end:
            return replace(progress, is_over=not steps_left(progress.fits, len(folds)))
    return replace(progress, is_over=True)
