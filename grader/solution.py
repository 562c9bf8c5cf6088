"""A challenge's hidden truth, read once and ready to score against."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np

from grader.custom.scoring import try_on_sample
from grader.custom.sheets import Sheets, make_sheets
from grader.matching.ids import Ids
from grader.matching.order import Excerpt
from grader.matching.published import Published
from grader.matching.scale import PROBABILITIES, Scale
from grader.metrics import metrics_of
from grader.metrics.metric import Array, Kind, Metric, Need, Truth
from grader.needs import naive_error, numeric_features
from grader.outcomes import InputError
from grader.rules import Rules
from grader.sources import (
    PRIVATE,
    PUBLIC,
    SOLUTION,
    TEST,
    TRAIN,
    Sources,
    read_sources,
    required_column,
)
from grader.split_keys import counted_from_zero, read_keys
from grader.structure import UNSTATED, SplitKind, Structure
from grader.tables.table import TABLE_LIMIT, Table
from grader.tasks import TASKS, check_rules
from grader.tasks.cells import finite_numbers
from grader.tasks.task import Answers, Examples, naming_ids
from grader.wording import blaming

_SMALLEST_LIMIT = 2_000_000
# Room for a cell as a workbook stores it, which is the wordiest form.
_CELL_BYTES = 64
_SPARE_COLUMNS = 3


@dataclass(frozen=True)
class Part:
    """The public or the private rows."""

    rows: Array
    """Their positions among the test rows."""
    truth: Truth
    groups: Array | None = None
    """Where the split is by group, each row's, counted from 0 without gaps."""


@dataclass(frozen=True)
class Solution:
    rules: Rules
    published: Published
    public: Part
    private: Part | None
    file_notes: tuple[str, ...]
    """What had to be assumed to read the instructor's files. Not for students."""
    sheets: Sheets | None = None
    """What a custom metric scores against, where there is one."""
    structure: Structure = UNSTATED
    training_keys: Array | None = None
    """Each training row's group or place in time, where the split has such."""

    @property
    def metrics(self) -> tuple[Metric, ...]:
        return metrics_of(self.rules)

    @property
    def id_column(self) -> str:
        return self.published.id_column

    @property
    def target(self) -> str:
        return self.published.target

    @property
    def public_rows(self) -> int:
        return len(self.public.rows)

    @property
    def private_rows(self) -> int:
        return len(self.private.rows) if self.private else 0

    @property
    def classes(self) -> tuple[str, ...]:
        return self.published.answers.classes

    @property
    def positive_class(self) -> str | None:
        positive = self.published.answers.positive
        return None if positive is None else self.classes[positive]

    @property
    def upload_limit(self) -> int:
        return self.published.upload_limit


def load_solution(
    raw: bytes,
    rules: Rules,
    train: bytes | None = None,
    test: bytes | None = None,
    structure: Structure = UNSTATED,
) -> Solution:
    """Raises InputError, which names the file at fault. Runs no custom metric."""
    check_rules(rules)
    sources = read_sources(raw, train, test, TASKS[rules.task].supervised)
    return _assemble(sources, rules, structure)


def build_solution(sources: Sources, rules: Rules, structure: Structure = UNSTATED) -> Solution:
    """For files that are about to be published, so a custom metric has to prove itself."""
    solution = _assemble(sources, rules, structure)
    if solution.sheets:
        answers, rows = solution.published.answers, len(solution.published.ids)
        try_on_sample(solution.sheets, answers.read(answers.sample(solution.target, rows))[0])
    return solution


def _assemble(sources: Sources, rules: Rules, structure: Structure) -> Solution:
    ids, solution_rows = _order_rows(sources)
    usage = sources.usage[solution_rows]
    public, private = np.flatnonzero(usage == PUBLIC), np.flatnonzero(usage == PRIVATE)
    # Public rows first, so that their codes are given before any private label is seen.
    scored = np.concatenate([public, private])
    target = sources.target.take(solution_rows[scored])

    task = TASKS[rules.task]
    metrics = metrics_of(rules)
    kind = metrics[0].takes
    make_answers = task.answers[kind]
    answers = None
    if sources.train is not None and task.supervised:
        with blaming(TRAIN):
            labels = replace(required_column(sources.train, target.name), name=target.name)
            answers = make_answers(Examples(labels, from_training=True), rules)
    needs = {need for metric in metrics for need in metric.needs}
    with blaming(SOLUTION), naming_ids(ids.column, scored):
        answers = answers or make_answers(Examples(target, from_training=False), rules)
        features_alone = all(Need.FEATURES in metric.needs for metric in metrics)
        values = np.zeros(len(scored), dtype=int) if features_alone else answers.truth(target)
    features = numeric_features(sources) if Need.FEATURES in needs else None
    shared = Truth(
        values,
        positive=1 if answers.positive is None else answers.positive,
        naive_error=naive_error(sources, rules.season) if Need.NAIVE_ERROR in needs else np.nan,
        seed=_seed(public, values[: len(public)]),
    )
    keys = None
    if sources.train and sources.test:
        keys = read_keys(structure, sources.train, sources.test)
    groups = keys.test if keys and structure.kind is SplitKind.GROUP else None

    def part(rows: Array, values: Array) -> Part:
        class_count = len(answers.classes) and max(2, len(answers.classes), int(values.max()) + 1)
        own_features = None if features is None else features[rows]
        rows.flags.writeable = values.flags.writeable = False
        return Part(
            rows,
            replace(shared, values=values, class_count=class_count, features=own_features),
            None if groups is None else counted_from_zero(groups[rows]),
        )

    published = _publish(sources, ids, answers, kind)
    return Solution(
        rules,
        published,
        part(public, values[: len(public)]),
        part(private, values[len(public) :]) if len(private) else None,
        sources.notes,
        make_sheets(rules, published, sources.train, target, public, private),
        structure,
        keys.train if keys else None,
    )


def _order_rows(sources: Sources) -> tuple[Ids, Array]:
    """The ids in the test table's order, and the solution's row for each."""
    with blaming(SOLUTION):
        ids = Ids(sources.ids)
    if sources.test is None:
        return ids, ids.in_order
    with blaming(TEST):
        column = required_column(sources.test, sources.ids.name)
        rows = ids.locate(column)
        if not ids.are_all(rows):
            raise InputError(
                f"Its ids differ from the solution's. {ids.faults(column, rows)} "
                "Give both files the same rows."
            )
        return Ids(replace(column, name=sources.ids.name)), rows


def _seed(public_rows: Array, public_values: Array) -> int:
    digest = hashlib.sha256(public_rows.tobytes() + public_values.tobytes()).digest()
    return int.from_bytes(digest[:8])


def _publish(sources: Sources, ids: Ids, answers: Answers, kind: Kind) -> Published:
    shown = sources.test or sources.train
    features = [
        column
        for column in (shown.columns if shown else ())
        if column.key not in ("", ids.column.key) and column.name != sources.target.name
    ]
    return Published(
        ids,
        sources.target.name,
        answers,
        features=frozenset(column.key for column in features) - {sources.target.key},
        train_rows=len(sources.train) if sources.train else None,
        upload_limit=_upload_limit(sources.test, answers),
        feature_names=frozenset(column.name for column in features) if shown else None,
        excerpt=Excerpt.of(features) if sources.test and features else None,
        scale=_scale(sources, kind),
    )


def _scale(sources: Sources, kind: Kind) -> Scale | None:
    """Never from the solution, which a refusal would then tell of."""
    if kind is Kind.NUMBER and sources.train:
        return Scale.of(finite_numbers(required_column(sources.train, sources.target.name))[0])
    return PROBABILITIES if kind is Kind.PROBABILITY else None


def _upload_limit(test: Table | None, answers: Answers) -> int:
    """Enough for the whole test table with a probability for each class added."""
    if test is None:
        return TABLE_LIMIT
    cells = len(test) * (len(test.columns) + len(answers.classes) + _SPARE_COLUMNS)
    text = sum(column.cells.nbytes for column in test.columns)
    return int(min(TABLE_LIMIT, _SMALLEST_LIMIT + 2 * text + _CELL_BYTES * cells))
