"""Published files that would give the hidden rows away."""

from contextlib import suppress

import numpy as np
import pyarrow.compute as pc

from grader.matching.ids import UNKNOWN, Ids
from grader.metrics.metric import Array
from grader.outcomes import InputError
from grader.sources import PRIVATE, PUBLIC, TEST, TRAIN, Sources, usage_codes
from grader.tables.numbers import read_numbers
from grader.tables.table import Column, Table
from grader.wording import blaming, count, quote

# Two files that each count from 0 share ids, and some of those rows are alike by chance.
_BEYOND_CHANCE = 0.9
_ENOUGH_ROWS = 20


def check_for_leaks(sources: Sources, train: Table, test: Table, supervised: bool) -> None:
    target = sources.target.name
    with blaming(TEST):
        _check_test_columns(sources, train, test)
    with blaming(TRAIN):
        if not supervised and target in train.names:
            raise InputError(
                f"The column {quote(target)} would show students the hidden groups. Remove it."
            )
        if supervised and train.find(sources.ids.name):
            _check_shared_rows(sources, train, test)


def _check_test_columns(sources: Sources, train: Table, test: Table) -> None:
    ids = test.find(sources.ids.name)[0]
    solution_rows = Ids(sources.ids).locate(ids)
    usage = sources.usage[solution_rows]
    scored = np.flatnonzero(np.isin(usage, (PUBLIC, PRIVATE)))
    answers = sources.target.take(solution_rows[scored])
    for column in test.columns:
        is_feature = column is ids or bool(train.find(column.name))
        # In a few rows, a real feature can equal the target by chance.
        could_be_copy = not is_feature or len(scored) >= _ENOUGH_ROWS
        if column.name == answers.name or (
            could_be_copy and _is_copy(column.take(scored), answers)
        ):
            secret = "the answers"
        elif column.key == "usage" and _shows_usage(column, usage, is_feature):
            secret = "which rows are public"
        else:
            continue
        raise InputError(
            f"The column {quote(column.name)} would show students {secret}. Remove it."
        )


def _is_copy(column: Column, answers: Column) -> bool:
    starts_alike = _same(column.head(_ENOUGH_ROWS), answers.head(_ENOUGH_ROWS)).all()
    return bool(starts_alike and _same(column, answers).all() and len(answers.distinct()[0]) > 1)


def _shows_usage(column: Column, usage: Array, is_feature: bool) -> bool:
    """A processor has a usage too, and a building's can even be public or private."""
    codes = usage_codes(column)
    return not codes.null_count and (not is_feature or np.array_equal(codes, usage))


def _check_shared_rows(sources: Sources, train: Table, test: Table) -> None:
    """Refuse training rows that are test rows again: the same id, features and label."""
    train_ids, test_ids = train.find(sources.ids.name)[0], test.find(sources.ids.name)[0]
    test_rows = Ids(test_ids).locate(train_ids)
    shared = np.flatnonzero(test_rows != UNKNOWN)
    if not len(shared):
        return
    features = [
        (twins[0].take(shared), column.take(test_rows[shared]))
        for column in test.columns
        if column is not test_ids and (twins := train.find(column.name))
    ]
    solution_rows = Ids(sources.ids).locate(train_ids)[shared]
    labels = train.find(sources.target.name)[0].take(shared), sources.target.take(solution_rows)
    same = np.logical_and.reduce([_same(*pair) for pair in (*features, labels)])
    if same.mean() >= _BEYOND_CHANCE and (features or len(shared) >= _ENOUGH_ROWS):
        raise InputError(
            f"It holds {count(int(same.sum()), 'test row')} with the label (first ids: "
            f"{train_ids.take(shared).examples(same)}). Remove the test rows from it."
        )


def _same(one: Column, other: Column) -> Array:
    """Row by row, as text or as numbers."""
    same = pc.equal(one.trimmed(), other.trimmed()).to_numpy()
    with suppress(InputError):
        same = same | (read_numbers(one).values == read_numbers(other).values)
    return np.asarray(same)
