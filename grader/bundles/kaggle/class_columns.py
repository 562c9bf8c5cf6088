"""A solution with a column of 0 and 1 for each class, as one column of labels."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from grader.outcomes import InputError
from grader.rules import Rules
from grader.sources import USAGES, usage_codes
from grader.tables.numbers import read_numbers
from grader.tables.table import Column, Table, column_of
from grader.tasks.probabilities import Probabilities
from grader.tasks.task import Examples
from grader.wording import blaming, listing

_TARGET = "class"


def as_one_target(
    columns: Sequence[Column], usage: Column | None, train: Table, unshared: Sequence[Column]
) -> tuple[Column, Table]:
    """The labels, and the training table. `unshared` are its columns that test rows lack."""
    names = [column.name for column in columns]
    twins = [twin for name in names for twin in train.find(name)[:1]]
    if len(twins) == len(columns):
        target = _labels(_TARGET, names, columns, usage)
        with blaming("In the training table"):
            known = _labels(_TARGET, names, twins, None)
        features = [c for c in train.columns if not any(c is twin for twin in twins)]
        return target, Table((*features, known))
    for candidate in unshared:
        if found := _by_class(candidate, columns):
            return _labels(candidate.name, *found, usage), train
    raise InputError(
        f"Beside the ids it has {listing(names)}, which are not the classes of a training column. "
        "Give it one target, or a column of 0 and 1 for each class, and no weights."
    )


def _by_class(
    candidate: Column, columns: Sequence[Column]
) -> tuple[Sequence[str], Sequence[Column]] | None:
    """The candidate's classes and the column of each, named as a submission's may be."""
    with suppress(InputError):
        answers = Probabilities(Examples(candidate, True), Rules("classification", ("log_loss",)))
        if len(ordered := answers.class_columns(columns)) == len(columns):
            return answers.classes, ordered
    return None


def _labels(
    name: str, classes: Sequence[str], columns: Sequence[Column], usage: Column | None
) -> Column:
    marks = np.column_stack([read_numbers(column).values for column in columns])
    unclear = ~np.isin(marks, (0, 1)).all(axis=1) | (marks.sum(axis=1) != 1)
    if usage is not None:
        unclear &= usage_codes(usage).to_numpy() != USAGES.index("Ignored")
    if unclear.any():
        raise InputError(
            f"Row {unclear.argmax() + 1:,} does not have a 1 in exactly one of "
            f"{listing(column.name for column in columns)} and 0 in the others. A challenge has "
            "one target, so give each row one class."
        )
    return column_of(name, classes).take(marks.argmax(axis=1))
