"""One fit on one fold. Each has a job of its own, which never holds the held-out labels."""

import pickle
import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from grader.metrics import METRICS
from grader.metrics.metric import Array, Kind, Metric, evaluate
from grader.pipelines.dataset import Dataset, trial_rows
from grader.pipelines.replies import read_predictions
from grader.pipelines.running import STEPS
from grader.pipelines.validation.fits import Fit, Step
from grader.pipelines.validation.folds import Fold
from grader.rules import CUSTOM, Rules
from grader.sandbox import Limits, Sandbox, Stopped
from grader.tasks import TASKS
from grader.tasks.learners.learner import Learner, Training
from grader.usercode.replies import Fault
from grader.usercode.stops import explain_stop

_STAND_INS = {"label": "accuracy", "probability": "log_loss", "number": "rmse"}


def validation_metrics(rules: Rules) -> list[Metric]:
    """Never a custom one: run on known labels and chosen predictions, it would give away its
    weights, or whatever else it holds about the test rows."""
    names = [name for name in rules.metrics if name != CUSTOM]
    if rules.custom and not names:
        names = [_STAND_INS[rules.custom.takes]]
    return [METRICS[name] for name in names]


def fit_fold(
    sandbox: Sandbox,
    dataset: Dataset,
    fold: Fold,
    step: Step,
    file: bytes,
    filename: str,
    limits: Limits,
    meanwhile: Callable[[], None] = lambda: None,
) -> Fit:
    """Raises SandboxError, and whatever `meanwhile` raises to break the fit off."""
    started = time.perf_counter()
    whole, rows, asked = dataset.learner.training, fold.share(step.share), len(fold.held_out)
    learner = _learner_of(dataset, rows, asked)
    own = learner.training
    try:
        with sandbox.job(limits) as job:
            job.meanwhile = meanwhile
            reply = job.call(
                f"{STEPS}:fit", pickled_learner=pickle.dumps(learner), file=file, filename=filename
            )
            trial = read_predictions(reply, learner, 1, len(own.trial_rows))
            features = whole.features.iloc[fold.held_out].reset_index(drop=True)
            reply = job.call(f"{STEPS}:predict", pickled_test=pickle.dumps(features))
            predictions = read_predictions(reply, learner, asked, asked)
    except (Fault, Stopped) as fault:
        message = fault.message if isinstance(fault, Fault) else explain_stop(fault.reason, limits)
        return Fit(step, len(rows), time.perf_counter() - started, fault=message)

    metrics, truth = validation_metrics(own.rules), whole.truth[fold.held_out]

    def scores(values: Array, predicted: Array) -> dict[str, float | None]:
        willing = [metric for metric in metrics if not metric.check(predicted, own.rules)]
        found = evaluate(willing, replace(dataset.trial_truth, values=values), predicted)
        return {metric.name: found.get(metric.name) for metric in metrics}

    return Fit(
        step,
        len(rows),
        training=scores(own.truth[own.trial_rows[-len(trial) :]], trial),
        validation=scores(truth, predictions),
        guess=scores(truth, _guess(own, metrics[0].takes, asked))[metrics[0].name],
        seconds=time.perf_counter() - started,
    )


def _learner_of(dataset: Dataset, rows: Array, horizon: int) -> Learner:
    whole = dataset.learner.training
    # One step ahead is so much easier than a forecast that every model would seem to overfit.
    is_forecast = TASKS[whole.rules.task].in_time_order
    training = replace(
        whole,
        features=whole.features.iloc[rows].reset_index(drop=True),
        truth=whole.truth[rows],
        trial_rows=np.arange(len(rows))[-horizon:] if is_forecast else trial_rows(len(rows)),
        trial_as_forecast=is_forecast,
    )
    return type(dataset.learner)(training)


def _guess(training: Training, kind: Kind, rows: int) -> Array:
    if kind is Kind.NUMBER:
        return np.full(rows, training.truth.mean())
    shares = np.bincount(training.truth, minlength=len(training.classes)) / len(training.truth)
    if kind is Kind.LABEL:
        return np.full(rows, shares.argmax())
    if training.positive is None:
        return np.tile(shares, (rows, 1))
    return np.full(rows, shares[training.positive])
