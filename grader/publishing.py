"""From an instructor's three files to those of a challenge."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from grader.chronology import check_chronology
from grader.grading import grade
from grader.leaks import check_for_leaks
from grader.outcomes import InputError, Rejected
from grader.rules import Rules
from grader.solution import Solution, build_solution, load_solution
from grader.sources import SOLUTION, TEST, TRAIN, USAGES, Sources, read_sources
from grader.structure import UNSTATED, SplitKind, Structure
from grader.tables.numbers import only_numbers, read_numbers
from grader.tables.table import Column, Table, column_of
from grader.tables.writer import write_csv
from grader.tasks import TASKS, check_rules
from grader.wording import blaming, listing, quote


@dataclass(frozen=True)
class Publication:
    train: bytes
    test: bytes
    sample: bytes
    solution: bytes
    loaded: Solution
    columns: tuple[str, ...]
    """Those of train.csv."""
    train_rows: int
    notes: tuple[str, ...]
    """For the instructor."""


def prepare(
    train: bytes, test: bytes, solution: bytes, rules: Rules, structure: Structure = UNSTATED
) -> Publication:
    """Raises InputError for whatever would make the challenge unsound or leaky."""
    check_rules(rules)
    task = TASKS[rules.task]
    if task.in_time_order:
        structure = _by_time(structure)
    sources = read_sources(solution, train, test, task.supervised)
    assert sources.train is not None
    assert sources.test is not None
    # Faults are reported from the files as they were given.
    given = build_solution(sources, rules, structure)
    check_for_leaks(sources, sources.train, sources.test, task.supervised)
    if task.in_time_order:
        check_chronology(sources, given)
    if scale := given.published.scale:
        with blaming(SOLUTION):
            scale.refuse_thousands(sources.target, read_numbers(sources.target).values)

    notes = [*sources.notes, *_unshared_columns(sources.train, sources.test, sources)]
    usage_name = "usage" if sources.target.name == "Usage" else "Usage"
    usage = column_of(usage_name, USAGES).take(sources.usage)
    tables = {
        TRAIN: sources.train,
        TEST: sources.test,
        SOLUTION: Table((sources.ids, sources.target, usage)),
    }
    files = {}
    for file, table in tables.items():
        with blaming(file):
            cleaned = _clean(table, sources)
        files[file] = write_csv(cleaned.columns)
        notes += [f"{file}: {note}" for note in cleaned.notes]

    were_clean = files == {TRAIN: train, TEST: test, SOLUTION: solution}
    loaded = (
        given
        if were_clean
        else load_solution(files[SOLUTION], rules, files[TRAIN], files[TEST], structure)
    )
    published = loaded.published
    sample = write_csv(
        [published.ids.column, *published.answers.sample(loaded.target, len(published.ids))]
    )
    _check_scorable(loaded, sample)
    return Publication(
        train=files[TRAIN],
        test=files[TEST],
        sample=sample,
        solution=files[SOLUTION],
        loaded=loaded,
        columns=_names(sources.train, sources),
        train_rows=len(sources.train),
        notes=(*notes, *published.answers.notes, *_unseen_classes(loaded), *_unknown_keys(loaded)),
    )


def _by_time(structure: Structure) -> Structure:
    if structure.kind not in (None, SplitKind.TIME):
        raise InputError(
            f"A forecast is split by time, and this one's split is {quote(structure.kind)}. "
            "Change the split, or choose regression."
        )
    return replace(structure, kind=SplitKind.TIME)


def _unknown_keys(solution: Solution) -> Sequence[str]:
    """A forecast's rows stand in time order, so it needs none."""
    structure = solution.structure
    if not structure.is_keyed or TASKS[solution.rules.task].in_time_order:
        return []
    note = (
        f"The split is by {structure.kind}, but no column that can be read as {structure.kind}s "
        "is named, so intervals and cross-validation treat the rows as independent."
    )
    return [note] if solution.training_keys is None else []


def _names(table: Table, sources: Sources) -> tuple[str, ...]:
    """The ids are spelt as in the solution, so that code finds them everywhere."""
    respelt = {column.name: sources.ids.name for column in table.find(sources.ids.name)}
    return tuple(respelt.get(name, name) for name in table.names)


def _clean(table: Table, sources: Sources) -> Table:
    names = _names(table, sources)
    if len(set(names)) < len(names):
        repeated = next(name for name in names if names.count(name) > 1)
        raise InputError(f"Two columns are named {quote(repeated)}. Give each a name of its own.")
    columns: list[Column] = []
    notes: list[str] = []
    for name, column in zip(names, table.columns, strict=True):
        cells = (
            column.trimmed() if name in (sources.ids.name, sources.target.name) else column.cells
        )
        try:
            if name != sources.ids.name and (numbers := only_numbers(column)):
                cells = numbers.plain
                notes += numbers.notes
        except InputError as doubt:
            notes.append(f"Kept {quote(name)} as it is written. {doubt}")
        columns.append(replace(column, name=name, cells=cells))
    return Table(tuple(columns), tuple(notes))


def _unshared_columns(train: Table, test: Table, sources: Sources) -> Sequence[str]:
    own = {sources.ids.name, sources.target.name}
    in_train, in_test = set(_names(train, sources)) - own, set(_names(test, sources)) - own
    return [
        f"Only the {file} file has {listing(sorted(names))}, so no model can use that."
        for file, names in (("training", in_train - in_test), ("test", in_test - in_train))
        if names
    ]


def _unseen_classes(solution: Solution) -> Sequence[str]:
    if not solution.classes:
        return []
    parts = filter(None, (solution.public, solution.private))
    unseen = sum(np.count_nonzero(part.truth.values >= len(solution.classes)) for part in parts)
    if unseen == solution.public_rows + solution.private_rows:
        raise InputError(
            f"{SOLUTION}: None of its labels is a class of the training data "
            f"({listing(solution.classes)}). Write the classes alike in both files."
        )
    note = f"No training row has the label of {unseen:,} of the hidden rows, so all will miss them."
    return [note] if unseen else []


def _check_scorable(solution: Solution, sample: bytes) -> None:
    if len(solution.classes) == 1:
        raise InputError(
            f"{TRAIN}: Every row has the class {quote(solution.classes[0])}. Add rows of another."
        )
    outcome = grade(solution, sample)
    if isinstance(outcome, Rejected):
        raise InputError(f"Even the sample submission would be rejected. {outcome.message}")
    ranking = solution.metrics[0]
    for part, scores in (("public", outcome.public), ("private", outcome.private)):
        if scores is not None and scores[ranking.name] is None:
            raise InputError(
                f"{SOLUTION}: {ranking.title} is undefined on the {part} rows, which happens with "
                "too few rows, a class that is absent, a target that never changes, or values "
                "outside the metric's range. Split the rows differently, or rank by another metric."
            )
