"""Every test for a suspect column, in the order in which they are tried."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd

from grader.design.fields import Field, Type
from grader.design.preview import Finding
from grader.design.splitting.basis import Basis
from grader.design.splitting.duplicates import originals
from grader.design.suspects.formulas import Terms, comparisons, conversions, pairs, parts
from grader.design.suspects.gaps import tells_by_gaps
from grader.design.suspects.identifiers import identifies_rows
from grader.design.suspects.sample import Sample, draw_sample
from grader.design.suspects.skill import category_skill, order_skill
from grader.design.target import Target
from grader.metrics.metric import Array
from grader.tasks.task import Task

EMPTY = "It is empty."

_GIVEAWAY_SKILL = 0.99
_FEWEST_ROWS = 10
# In fewer rows, an honest measurement often separates the classes without a fault.
_FEWEST_ROWS_IN_ORDER = 50


def find_suspects(
    fields: Sequence[Field], target: Target, task: Task, basis: Basis
) -> dict[Field, str]:
    """With the reason for each. The times that the split follows are never among them."""
    suspects: dict[Field, str] = {}

    def left() -> list[Field]:
        return [field for field in fields if field not in suspects]

    def add(found: Iterable[tuple[Field, str]]) -> None:
        suspects.update((field, why) for field, why in found if why and field is not basis.times)

    def try_each(test: Callable[[Field], str]) -> None:
        add((field, test(field)) for field in left())

    try_each(lambda field: EMPTY if field.type is Type.EMPTY else "")
    different_rows = int(originals([f.values for f in left()], len(target.values)).max()) + 1
    try_each(lambda field: identifies_rows(field, target, different_rows))
    sample = draw_sample(target, left(), basis.groups)

    def terms() -> Terms:
        return Terms.of(left(), target, sample.rows)

    if not target.classes:
        add(conversions(terms()))
        add(parts(terms()))
    try_each(lambda field: tells_by_gaps(field, target))
    try_each(lambda field: _tells_alone(field, target, task, sample, basis.times))
    add(pairs(terms(), "sum or difference", basis.times))
    add(pairs(terms().logarithms(), "product or ratio", basis.times))
    if task.supervised:
        add(comparisons(terms(), basis.times))
    return suspects


def telling_order(target: Target, task: Task) -> list[Finding]:
    """Only a forecast keeps the order of its rows."""
    steps = np.diff(target.values)
    if target.classes:
        is_sorted = int(np.count_nonzero(steps)) < len(target.classes.names)
    else:
        is_sorted = bool((steps >= 0).all() or (steps <= 0).all())
    if task.in_time_order or not is_sorted:
        return []
    message = (
        "The rows are sorted by the target, so their order would give it away. They are shuffled "
        "in secret and get new ids."
    )
    return [Finding(message, mended=True)]


def _tells_alone(
    field: Field, target: Target, task: Task, sample: Sample, times: Field | None
) -> str:
    rows = sample.independent(field)
    if len(rows) < _FEWEST_ROWS:
        return ""
    evidence = field.values[rows], target.values[rows], bool(target.classes)
    skill = category_skill(*evidence)
    # Groups that lie well apart are what a clustering is meant to find.
    has_order = field.is_ordered and task.supervised and len(rows) >= _FEWEST_ROWS_IN_ORDER
    if has_order and not (times and _is_clock(field, times, target, rows)):
        skill = max(skill, order_skill(*evidence))
    if skill < _GIVEAWAY_SKILL:
        return ""
    return f"Its values alone give the target away: they explain {skill:.1%} of it."


def _is_clock(field: Field, times: Field, target: Target, rows: Array) -> bool:
    """A column that grows with time traces any smooth series, but not past the training rows."""
    own = pd.Series(field.values[rows])
    with_time, with_target = (
        abs(own.corr(pd.Series(other[rows]), method="spearman"))
        for other in (times.values, target.values)
    )
    return with_time > max(with_target, _GIVEAWAY_SKILL)
