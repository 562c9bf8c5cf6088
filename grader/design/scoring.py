"""The task and the metrics that suit a table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from grader.design.choices import Choices
from grader.design.fields import Field, Type
from grader.design.preview import Finding
from grader.design.sheet import Sheet
from grader.design.splitting.basis import Basis
from grader.design.splitting.candidates import holds_times
from grader.design.target import Target
from grader.metrics import METRICS
from grader.metrics.metric import Need
from grader.outcomes import InputError
from grader.rules import Rules
from grader.tasks import TASKS, check_rules, classification, forecasting, regression
from grader.tasks.classes import Classes
from grader.tasks.task import Task
from grader.wording import listing, quote

_FEW_CLASSES = 10
_FEW_NUMBERED_CLASSES = 20
_ROWS_A_CLASS = 3
_CLASS_WORDS = {"class", "label", "category", "type", "cluster", "group", "species", "code", "id"}
# With two classes, this is where always guessing the larger gets 75% right.
_IMBALANCE = 3


def task_for(sheet: Sheet, target: Field, choices: Choices) -> Task:
    """Whether a regression is a forecast shows later, once the columns are known."""
    if not choices.task:
        is_class = holds_classes(target) and not _holds_counts_over_time(sheet, target)
        return classification.TASK if is_class else regression.TASK
    if choices.task not in TASKS:
        raise InputError(f"There is no task {quote(choices.task)}. Choose from {listing(TASKS)}.")
    return TASKS[choices.task]


def forecast_if_series(task: Task, target: Target, basis: Basis, features: Sequence[Field]) -> Task:
    """A number for each time, and nothing else to predict it from."""
    others = (field for field in features if field is not basis.times and field.distinct > 1)
    is_series = basis.is_one_series and not target.classes and not any(others)
    return forecasting.TASK if is_series else task


def rules_for(task: Task, target: Target, features: Sequence[Field], choices: Choices) -> Rules:
    usual = [name for name in task.default_metrics if _is_measurable(name, features)]
    is_balanced = target.classes and not _is_imbalanced(target.classes)
    metric = choices.metric or ("accuracy" if is_balanced and "accuracy" in usual else usual[0])
    try:
        check_rules(Rules(task.name, (metric,)))
    except InputError as error:
        raise InputError(f"{error} Or choose another task for {quote(target.name)}.") from error
    beside = [n for n in usual if n != metric and METRICS[n].takes is METRICS[metric].takes]
    rules = Rules(task.name, (metric, *beside), choices.positive_class or None)
    if not (target.classes and task.supervised):
        return replace(rules, positive_class=None)
    return replace(rules, positive_class=_positive_class(target.classes, rules))


def imbalance(target: Target, rules: Rules) -> list[Finding]:
    classes, metric = target.classes, METRICS[rules.metrics[0]]
    if not (classes and TASKS[rules.task].supervised and _is_imbalanced(classes)):
        return []
    largest = int(classes.sizes.argmax())
    fact = (
        f"The classes are imbalanced: {quote(classes.names[largest])} has "
        f"{classes.sizes[largest] / classes.sizes.sum():.0%} of the rows, so accuracy rewards "
        "ignoring the rare ones."
    )
    if metric.name == "accuracy":
        return [Finding(f"{fact} Rank by macro F1 or balanced accuracy.", mended=False)]
    return [Finding(f"{fact} {metric.title} ranks instead.", mended=True)]


def holds_classes(target: Field) -> bool:
    if target.type is not Type.NUMBER or target.distinct <= 2:
        return True
    if not target.is_whole or target.distinct * _ROWS_A_CLASS > len(target.known):
        return False
    is_numbered = np.ptp(target.known) + 1 == target.distinct
    most = _FEW_NUMBERED_CLASSES if is_numbered else _FEW_CLASSES
    return target.distinct <= most or bool(target.words & _CLASS_WORDS)


def _holds_counts_over_time(sheet: Sheet, target: Field) -> bool:
    others = [field for field in sheet.fields if field is not target]
    return target.is_whole and target.distinct > 2 and len(others) == 1 and holds_times(others[0])


def _is_imbalanced(classes: Classes) -> bool:
    return bool(classes.sizes.max() >= _IMBALANCE * classes.sizes.min())


def _is_measurable(metric: str, features: Sequence[Field]) -> bool:
    """Distances need numbers, and none of them missing."""
    if Need.FEATURES not in METRICS[metric].needs:
        return True
    numbers = [field for field in features if field.type is Type.NUMBER]
    return bool(numbers) and not any(np.isnan(field.values).any() for field in numbers)


def _positive_class(classes: Classes, rules: Rules) -> str | None:
    positive, guessed = classes.positive(rules, matters=True)
    if positive is None:
        return None
    # Where the names do not tell, the rarer class is usually the one to find.
    is_rarer = classes.sizes[positive] <= classes.sizes[1 - positive]
    return classes.names[positive if is_rarer or not guessed else 1 - positive]
