"""From one table and an instructor's choices to a challenge, with a preview of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from grader.blueprint import Baseline
from grader.design.baselines.forecasts import season_of
from grader.design.baselines.ladders import LADDERS, climb, with_hints
from grader.design.baselines.rung import Lesson
from grader.design.choices import Choices
from grader.design.description import describe
from grader.design.fields import Field
from grader.design.files import publish, published_names, renamings
from grader.design.outline import outline_of
from grader.design.preview import Preview
from grader.design.resolution import resolution
from grader.design.scoring import forecast_if_series, imbalance, rules_for, task_for
from grader.design.sheet import read_sheet
from grader.design.splitting.basis import basis_for, forecast_doubts, ignored_structure
from grader.design.splitting.dealing import deal, shares_for
from grader.design.suspects.search import find_suspects, telling_order
from grader.design.target import Target, doubtful_classes, read_target, rows_with_target
from grader.design.verdicts import Wishes, require_features, suspicions
from grader.publishing import Publication
from grader.rules import Rules
from grader.solution import Solution
from grader.splits import Order, order_rows
from grader.tasks import TASKS


@dataclass(frozen=True)
class Design:
    preview: Preview
    publication: Publication
    rules: Rules
    baselines: tuple[Baseline, ...]
    """From the worst to the best."""
    description: str
    """A first page for students, in Markdown."""


def design(
    raw: bytes,
    choices: Choices,
    rng: np.random.Generator,
    progress: Callable[[str], None] = lambda stage: None,
) -> Design:
    """Raises InputError for whatever the instructor can mend. `rng` decides the split alone."""
    # On a busy machine, threads that wait for each other make small fits ten times slower.
    with threadpool_limits(1):
        return _design(raw, choices, rng, progress)


def _design(
    raw: bytes, choices: Choices, rng: np.random.Generator, progress: Callable[[str], None]
) -> Design:
    progress("Reading the table")
    sheet = read_sheet(raw)
    outline = outline_of(sheet)
    rows, findings = rows_with_target(sheet.find(choices.target, "to predict"))
    if len(rows) < len(sheet):
        sheet = sheet.take(rows)
    field = sheet.find(choices.target, "to predict")
    wishes = Wishes.of(sheet, field, choices)
    task = task_for(sheet, field, choices)
    target = read_target(field, task)
    basis = basis_for(sheet, target, task, choices)

    progress("Looking for leaks")
    others = [other for other in sheet.fields if other is not field]
    verdicts = wishes.verdicts(others, find_suspects(others, target, task, basis))
    features = [other for other, verdict in zip(others, verdicts, strict=True) if verdict.published]
    if not choices.task:
        task = forecast_if_series(task, target, basis, features)
    if not task.in_time_order:
        require_features(verdicts)
    rules = rules_for(task, target, features, choices)

    progress("Splitting the rows")
    shares = shares_for(task, choices)
    split, split_findings = deal(target, features, basis, shares, rng)
    order = order_rows(split, rng, keep_order=task.in_time_order)
    if task.in_time_order:
        rules = replace(rules, season=season_of(target.values[order.train]))
        split_findings += forecast_doubts(basis, features)

    progress("Writing the files")
    names = published_names([f for f in sheet.fields if f is field or f in features], field)
    publication = publish(names, field, basis, order, rules)
    solution = publication.loaded

    progress("Fitting the baselines")
    attempts = climb(_lesson(target, features, order, solution), solution)

    findings += [
        *suspicions(verdicts),
        *renamings(names),
        *telling_order(target, task),
        *doubtful_classes(target),
        *imbalance(target, rules),
        *split_findings,
        *ignored_structure(sheet, target, basis),
    ]
    settled = Choices(
        target=target.name,
        task=task.name,
        metric=rules.metrics[0],
        positive_class=rules.positive_class,
        split=basis.kind,
        split_column=basis.field.name if basis.field else None,
        public_share=shares.public,
        private_share=shares.private,
        keep=wishes.keep,
        drop=wishes.drop,
    )
    preview = Preview(
        outline=outline,
        settled=settled,
        columns=verdicts,
        findings=tuple(findings),
        distribution=target.distribution(),
        train_rows=publication.train_rows,
        public_rows=solution.public_rows,
        private_rows=solution.private_rows,
        baselines=tuple(attempt.score for attempt in attempts),
        resolution=resolution(solution, [attempt.predictions for attempt in attempts]),
    )
    page = describe(LADDERS[task.name].goal, names[field], {names[f]: f for f in features})
    return Design(preview, publication, rules, with_hints(attempts, task.name), page)


def _lesson(target: Target, features: Sequence[Field], order: Order, solution: Solution) -> Lesson:
    truth = np.zeros(len(order.train))
    if TASKS[solution.rules.task].supervised:
        truth = solution.published.answers.truth(target.field.column.take(order.train))
    wanted = solution.metrics[0].takes
    return Lesson(features, order.train, order.test, truth, wanted, solution.rules.season)
