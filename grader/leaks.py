"""Published files that would give the hidden rows away."""

from contextlib import suppress

import numpy as np
import pyarrow.compute as pc

from grader.matching.ids import UNKNOWN, Ids
from grader.metrics.metric import Array
from grader.outcomes import InputError
from grader.sources import TEST, TRAIN, Sources
from grader.tables.numbers import read_numbers
from grader.tables.table import Column, Table
from grader.wording import blaming, count, quote

# Two files that each count from 0 share ids, and some of those rows are alike by chance.
_BEYOND_CHANCE = 0.9
_ENOUGH_ROWS = 20


def check_for_leaks(sources: Sources, train: Table, test: Table, supervised: bool) -> None:
    target = sources.target.name
    with blaming(TEST):
        for name, secret in ((target, "the answers"), ("Usage", "which rows are public")):
            if found := test.find(name):
                raise InputError(
                    f"The column {quote(found[0].name)} would show students {secret}. Remove it."
                )
    with blaming(TRAIN):
        if not supervised and train.find(target):
            raise InputError(
                f"The column {quote(target)} would show students the hidden groups. Remove it."
            )
        if supervised and train.find(sources.ids.name):
            _check_shared_rows(sources, train, test)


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
