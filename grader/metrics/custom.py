"""An instructor's own metric, as pages and checks see it. `grader.custom` runs it."""

from dataclasses import replace

import numpy as np

from grader.metrics.metric import Array, Kind, Metric, Objection, Truth, as_a_whole
from grader.metrics.probabilities import check_range
from grader.rules import CUSTOM, CustomMetric, Rules


def describe_custom(custom: CustomMetric) -> Metric:
    metric = Metric(
        CUSTOM,
        custom.title,
        "This challenge's own metric, written by its instructor.",
        Kind[custom.takes.upper()],
        custom.higher_is_better,
        tally=as_a_whole(_undefined_outside_the_sandbox),
        adds_up=False,
    )
    return replace(metric, check=_check_range) if metric.takes is Kind.PROBABILITY else metric


def _undefined_outside_the_sandbox(truth: Truth, predictions: Array) -> float:
    return np.nan


def _check_range(probabilities: Array, rules: Rules) -> Objection | None:
    return check_range(probabilities, "This challenge's metric")
