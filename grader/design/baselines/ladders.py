"""Each task's baselines, as files that a student could have sent, from the worst to the best."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from grader.blueprint import Baseline
from grader.design.baselines.clusters import CLUSTERING
from grader.design.baselines.forecasts import FORECASTING
from grader.design.baselines.rung import Ladder, Lesson, Rung
from grader.design.baselines.supervised import CLASSIFICATION, REGRESSION
from grader.design.preview import BaselineScore
from grader.grading import score_predictions
from grader.matching.submission import read_predictions
from grader.metrics.metric import Array, Kind
from grader.outcomes import Scored
from grader.solution import Solution
from grader.tables.table import Column, column_of
from grader.tables.writer import write_csv
from grader.tasks.learners.learner import number_column

LADDERS: dict[str, Ladder] = {
    "classification": CLASSIFICATION,
    "regression": REGRESSION,
    "forecasting": FORECASTING,
    "clustering": CLUSTERING,
}


@dataclass(frozen=True, eq=False)
class Attempt:
    rung: Rung
    file: bytes
    predictions: Array
    """As metrics take them."""
    score: BaselineScore


def climb(lesson: Lesson, solution: Solution) -> list[Attempt]:
    """In the order of the public board. A rung that the metric cannot score is left out."""
    metric, ids = solution.metrics[0], solution.published.ids.column
    ranked = []
    for rung in LADDERS[solution.rules.task].rungs:
        if not rung.suits(lesson):
            continue
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            file = write_csv([ids, *_columns(rung.predict(lesson), lesson, solution)])
        predictions, _ = read_predictions(file, solution.published)
        outcome = score_predictions(solution, predictions)
        if isinstance(outcome, Scored) and (public := outcome.public[metric.name]) is not None:
            score = BaselineScore(rung.name, public, (outcome.private or {}).get(metric.name))
            merit = public if metric.higher_is_better else -public
            ranked.append((merit, Attempt(rung, file, predictions, score)))
    return [attempt for _, attempt in sorted(ranked, key=lambda pair: pair[0])]


def with_hints(attempts: list[Attempt], task: str) -> tuple[Baseline, ...]:
    hints = [*(attempt.rung.advice for attempt in attempts[1:]), LADDERS[task].beyond]
    return tuple(
        Baseline(attempt.rung.name, hint, attempt.file)
        for attempt, hint in zip(attempts, hints, strict=False)
    )


def _columns(predictions: Array, lesson: Lesson, solution: Solution) -> list[Column]:
    if lesson.wanted is Kind.LABEL:
        return [column_of(solution.target, solution.classes).take(predictions)]
    if lesson.wanted is Kind.PROBABILITY:
        if (positive := solution.published.answers.positive) is not None:
            return [number_column(solution.target, predictions[:, positive])]
        return list(map(number_column, solution.classes, predictions.T, strict=True))
    # A line can fall below zero where no value does, and RMSLE would refuse it.
    if lesson.wanted is Kind.NUMBER and lesson.truth.min() >= 0:
        predictions = np.maximum(predictions, 0)
    return [number_column(solution.target, predictions)]
