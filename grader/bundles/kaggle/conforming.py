"""A competition's three tables, brought to one id column and one target under the same names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from grader.bundles.kaggle.class_columns import as_one_target
from grader.bundles.kaggle.roles import Roles
from grader.matching.ids import Ids
from grader.outcomes import InputError
from grader.sources import SOLUTION, TEST, TRAIN, find_usage, read_source, without_remarks
from grader.tables.table import Column, Table
from grader.tables.writer import write_csv
from grader.tasks import TASKS
from grader.wording import blaming, listing, quote


@dataclass(frozen=True)
class Conformed:
    """A file that needed no change is the one that was given."""

    train: bytes
    test: bytes
    solution: bytes
    by_class: bool
    """Whether the solution came with a column for each class."""
    notes: tuple[str, ...]


def conform(files: Mapping[str, bytes], roles: Roles, task: str | None) -> Conformed:
    with blaming(SOLUTION):
        solution = without_remarks(read_source(files[roles.solution]))
        usage = find_usage(solution.columns)
        others = [column for column in solution.columns if column is not usage]
        if len(others) < 2:
            raise InputError(
                f"Its columns are {listing(solution.names)}. Give it the ids, the target and Usage."
            )
    ids, *targets = sorted(others, key=lambda column: column.key != "id")
    with blaming(TRAIN):
        train = given_train = read_source(files[roles.train], ids.name)
    with blaming(TEST):
        given_test = read_source(files[roles.test], ids.name)

    notes: list[str] = []
    with blaming(SOLUTION):
        shared_ids, test = _share_ids(ids, given_test, notes)
        unshared = [c for c in train.columns if not (test.find(c.name) or c.is_index)]
        target = targets[0]
        if len(targets) > 1:
            target, train = as_one_target(targets, usage, train, unshared)
            notes.append(f"Read the solution's column for each class as {quote(target.name)}.")
        elif task not in TASKS or TASKS[task].supervised:
            target = _named_as_in_training(target, train, unshared, notes)

    unchanged = shared_ids is ids and target is targets[0]
    columns = [shared_ids, target, *([] if usage is None else [usage])]
    return Conformed(
        files[roles.train] if train is given_train else write_csv(train.columns),
        files[roles.test] if test is given_test else write_csv(test.columns),
        files[roles.solution] if unchanged else write_csv(columns),
        len(targets) > 1,
        tuple(notes),
    )


def _share_ids(ids: Column, test: Table, notes: list[str]) -> tuple[Column, Table]:
    """The solution may call the ids something else, or just number the rows of the test table."""
    if test.find(ids.name):
        return ids, test
    known = Ids(ids)
    for column in test.columns:
        could_be_ids = column is test.columns[0] or column.key.endswith("id")
        if could_be_ids and known.are_all(known.locate(column)):
            notes.append(f"Took the solution's {quote(ids.name)} as {quote(column.name)}.")
            return replace(ids, name=column.name), test
    numbers = known.integers
    if numbers is None or numbers.min() not in (0, 1) or np.ptp(numbers) + 1 != len(ids):
        return ids, test
    if len(test) != len(ids):
        return ids, test
    notes.append(
        f"The test table has no {quote(ids.name)}, so its rows were numbered from {numbers.min()}."
    )
    return ids, Table((ids.take(numbers.argsort()), *test.columns))


def _named_as_in_training(
    target: Column, train: Table, unshared: Sequence[Column], notes: list[str]
) -> Column:
    """Many solutions call it Expected, whatever the training table does."""
    if train.find(target.name) or not unshared:
        return target
    if len(unshared) > 1:
        raise InputError(
            f"The training table has no column {quote(target.name)}. Name it after the target "
            f"there: one of {listing(column.name for column in unshared)}."
        )
    notes.append(
        f"Took the solution's {quote(target.name)} as {quote(unshared[0].name)}, the one training "
        "column that the test table lacks."
    )
    return replace(target, name=unshared[0].name)
