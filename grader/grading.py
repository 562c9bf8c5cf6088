"""From a submission to its scores."""

from collections.abc import Sequence

import numpy as np

from grader.custom.scoring import score_private, score_public, screen
from grader.feedback.disclosure import hints_for
from grader.matching.submission import read_predictions
from grader.metrics.metric import Array, Metric, evaluate
from grader.outcomes import InputError, Outcome, Rejected, Scored, Scores
from grader.rules import CUSTOM
from grader.solution import Part, Solution
from grader.tasks.cells import refuse_gaps
from grader.tasks.task import describe, naming_ids


def grade(solution: Solution, raw: bytes) -> Outcome:
    """Raises MetricFault, and only for a custom metric."""
    try:
        predictions, notes = read_predictions(raw, solution.published)
    except InputError as error:
        return Rejected(str(error))
    return score_predictions(solution, predictions, notes)


def score_predictions(solution: Solution, predictions: Array, notes: Sequence[str] = ()) -> Outcome:
    """Score an array that follows test.csv's order, in the form that its metrics' Kind states."""
    sheets = solution.sheets
    try:
        metrics, objections = _willing_metrics(solution, predictions)
        if sheets:
            screen(sheets, predictions)
    except InputError as error:
        return Rejected(str(error))
    notes = [*notes, *solution.published.answers.notes, *objections]
    ranking = solution.metrics[0]

    def scores(part: Part) -> Scores:
        values = evaluate(metrics, part.truth, predictions.take(part.rows, axis=0))
        return {name: values.get(name) for name in solution.rules.metrics}

    public = scores(solution.public)
    note = public_fault = fault = ""
    if sheets:
        value, note, public_fault = score_public(sheets, predictions)
        public = {**public, CUSTOM: value}
    if public[ranking.name] is None:
        notes.append(
            note or f"{ranking.title} is undefined on the public rows, so this is not ranked."
        )
    hints = hints_for(solution, predictions, public)
    if solution.private is None:
        return Scored(public, None, tuple(notes), public_fault, hints)

    try:
        private = scores(solution.private)
        if sheets:
            value, fault = score_private(sheets, predictions)
            private = {**private, CUSTOM: value}
        if private[ranking.name] is None:
            fault = fault or f"{ranking.title} is undefined on the private rows."
    # An error that reached the submitter would tell them something about the private rows.
    except Exception as error:
        private = dict.fromkeys(solution.rules.metrics)
        fault = f"Scoring the private rows raised {type(error).__name__}: {error}"
    faults = "\n\n".join(filter(None, (public_fault, fault)))
    return Scored(public, private, tuple(notes), faults, hints)


def _willing_metrics(solution: Solution, predictions: Array) -> tuple[list[Metric], list[str]]:
    """The metrics that take these predictions, and a note for each of the others."""
    ids = solution.published.ids
    if len(predictions) != len(ids):
        raise InputError(
            f"There are {len(predictions):,} predictions for {len(ids):,} rows. Predict every row."
        )
    with naming_ids(ids.column, ids.in_order):
        refuse_gaps(np.asarray(~np.isfinite(predictions).reshape(len(ids), -1).all(axis=1)))

    metrics = solution.metrics
    checks = {metric.check for metric in metrics}
    objections = {check: check(predictions, solution.rules) for check in checks}
    willing, notes = [], []
    for metric in metrics:
        if (objection := objections[metric.check]) is None:
            willing.append(metric)
        elif metric is metrics[0]:
            raise InputError(describe(objection, ids.column))
        else:
            notes.append(f"{metric.title} was left out. {describe(objection, ids.column)}")
    return willing, notes
