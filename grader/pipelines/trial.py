"""The training score, from a job's predictions for the trial rows."""

from dataclasses import replace

import numpy as np

from grader.metrics.metric import Array, Metric, Need, Truth, evaluate
from grader.outcomes import Scores
from grader.pipelines.dataset import Dataset
from grader.tasks import TASKS


def score_trial(dataset: Dataset, predictions: Array) -> tuple[Scores, tuple[str, ...]]:
    """The scores, and a warning of what would fail on the test rows too."""
    rules, metrics = dataset.solution.rules, dataset.solution.metrics
    truth = _last_rows(dataset.trial_truth, len(predictions))
    objections = {metric.name: metric.check(predictions, rules) for metric in metrics}
    willing = [
        metric
        for metric in metrics
        if not objections[metric.name] and _has_needs(metric, truth, TASKS[rules.task].supervised)
    ]
    values = evaluate(willing, truth, predictions)
    scores = {name: values.get(name) for name in rules.metrics}
    if objection := objections[metrics[0].name]:
        return scores, (f"There is no training score. {objection.problem}. {objection.advice}",)
    return scores, ()


def _last_rows(truth: Truth, rows: int) -> Truth:
    features = None if truth.features is None else truth.features[-rows:]
    return replace(truth, values=truth.values[-rows:], features=features)


def _has_needs(metric: Metric, truth: Truth, labelled: bool) -> bool:
    if Need.FEATURES not in metric.needs:
        return labelled
    features = np.asarray(truth.features)
    return bool(features.size and np.isfinite(features).all())
