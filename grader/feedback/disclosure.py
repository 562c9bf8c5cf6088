"""The one place where hints and plots get anything from a solution."""

from functools import cache

import numpy as np

from grader.feedback.confusion import (
    MOST_CLASSES_AFTER_REVEAL,
    Confusion,
    TrainingClasses,
    classes_before_reveal,
    count_confusion,
)
from grader.feedback.evidence import Evidence
from grader.feedback.hints import Clues
from grader.metrics.metric import Array, evaluate
from grader.outcomes import Scores, significant
from grader.solution import Solution
from grader.tasks import TASKS


def evidence_of(solution: Solution, predictions: Array, *, revealed: bool) -> Evidence:
    classes = _classes(solution)
    labels = classes.predicted(predictions) if classes.names else predictions
    if not revealed:
        return Evidence(predictions, labels, classes, _public_confusion(solution, classes, labels))
    truth = np.full(len(predictions), np.nan)
    for part in filter(None, (solution.public, solution.private)):
        truth[part.rows] = part.truth.values
    confusion = None
    if classes.names:
        scored = ~np.isnan(truth)
        codes = truth[scored].astype(np.intp)
        confusion = count_confusion(classes, codes, labels[scored], MOST_CLASSES_AFTER_REVEAL)
    return Evidence(predictions, labels, classes, confusion, truth)


def hints_for(solution: Solution, predictions: Array, public: Scores) -> tuple[str, ...]:
    """Only the first that fits, since one mistake shows in several ways."""
    evidence = evidence_of(solution, predictions, revealed=False)

    @cache
    def constant_scores() -> Scores:
        constant = solution.published.answers.constant
        everywhere = np.broadcast_to(constant, (solution.public_rows, *np.shape(constant)))
        return _as_shown(evaluate(solution.metrics, solution.public.truth, everywhere))

    clues = Clues(
        predictions,
        evidence.classes,
        solution.published.excerpt,
        _as_shown(public),
        constant_scores,
        evidence.confusion,
    )
    for hint in TASKS[solution.rules.task].hints:
        if text := hint(clues):
            return (text,)
    return ()


def _classes(solution: Solution) -> TrainingClasses:
    answers = solution.published.answers
    return TrainingClasses(answers.classes, answers.class_sizes, answers.positive)


def _public_confusion(
    solution: Solution, classes: TrainingClasses, labels: Array
) -> Confusion | None:
    most, public = classes_before_reveal(solution.public_rows), solution.public
    if not (classes.names and most):
        return None
    return count_confusion(classes, public.truth.values, labels.take(public.rows), most)


def _as_shown(scores: Scores) -> Scores:
    return {name: score and significant(score) for name, score in scores.items()}
