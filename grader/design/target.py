"""The column to predict: classes or numbers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from grader.design.fields import Field, Type
from grader.design.preview import Bar, Finding
from grader.metrics.metric import Array, Kind
from grader.outcomes import InputError
from grader.tables.numbers import matches
from grader.tasks.cells import finite_numbers, is_gap
from grader.tasks.classes import Classes
from grader.tasks.task import Examples, Task
from grader.wording import count, listing, quote, shorten

_FEWEST_ROWS = 10
_BARS = 12
_QUANTILES = 20
_ROWS_A_QUANTILE = 10


@dataclass(frozen=True, eq=False)
class Target:
    field: Field
    values: Array
    """Numbers, or positions among the classes."""
    classes: Classes | None

    @property
    def name(self) -> str:
        return self.field.name

    def strata(self, rows: Array) -> Array:
        """What a stratified split of these rows gives each part its share of."""
        values = self.values[rows]
        if self.classes:
            return values
        quantiles = np.clip(len(rows) // _ROWS_A_QUANTILE, 1, _QUANTILES)
        return np.asarray(values.argsort().argsort() * quantiles // len(rows))

    def distribution(self) -> tuple[Bar, ...]:
        return _commonest(self.classes) if self.classes else _histogram(self.values)


def rows_with_target(field: Field) -> tuple[Array, list[Finding]]:
    """Among words, "NA" or "None" can be a class."""
    is_text = field.type in (Type.CATEGORY, Type.TEXT)
    missing = matches(field.column.trimmed(), "(?i)^(|nan)$") if is_text else field.gaps
    rows = np.flatnonzero(~missing)
    if len(rows) < _FEWEST_ROWS:
        raise InputError(
            f"{quote(field.name)} has a value in {count(len(rows), 'row')}, and a challenge needs "
            f"{_FEWEST_ROWS} at least. Add rows, or choose another target."
        )
    if not missing.any():
        return rows, []
    lost = count(int(missing.sum()), "row has no target and is", "rows have no target and are")
    return rows, [Finding(f"{lost} left out.", mended=True)]


def read_target(field: Field, task: Task) -> Target:
    name = quote(field.name)
    if len(field.column.distinct()[0]) == 1 or (field.is_ordered and _is_constant(field)):
        raise InputError(f"{name} is the same in every row. Choose another target.")
    if Kind.NUMBER in task.kinds:
        try:
            return Target(field, finite_numbers(field.column)[0], None)
        except InputError as error:
            raise InputError(f"For {task.name}, {name} must hold numbers. {error}") from error

    labels, rows = field.column.distinct()
    if 2 * len(labels) > len(rows):
        remedy = "regression or another target" if field.type is Type.NUMBER else "another target"
        raise InputError(
            f"{name} has {len(labels):,} different values in {len(rows):,} rows, which is too "
            f"many for classes. Choose {remedy}."
        )
    classes = Classes(Examples(field.column, from_training=True))
    codes = np.array([classes.code(labels[row]) for row in range(len(labels))])
    return Target(field, codes[rows], classes)


def doubtful_classes(target: Target) -> list[Finding]:
    """Only the instructor knows whether these are classes of their own."""
    names = target.classes.names if target.classes else ()
    messages = []
    if gaps := [name for name in names if is_gap(name)]:
        messages.append(
            f"The classes include {listing(gaps)}. If that means unknown, empty those cells, and "
            "their rows will be left out."
        )
    alike = pd.Series([name.casefold() for name in names]).duplicated(keep=False)
    if alike.any():
        messages.append(
            f"The classes {listing(np.array(names)[alike.to_numpy()])} differ only in case. If "
            "they mean the same, write them alike."
        )
    return [Finding(message, mended=False) for message in messages]


def _is_constant(field: Field) -> bool:
    return bool(field.values.min() == field.values.max())


def _commonest(classes: Classes) -> tuple[Bar, ...]:
    order = np.argsort(-classes.sizes, kind="stable")
    shown = order if len(order) <= _BARS else order[: _BARS - 1]
    bars = [Bar(shorten(classes.names[code]), int(classes.sizes[code])) for code in shown]
    if len(others := order[len(shown) :]):
        bars.append(Bar(f"{len(others):,} other classes", int(classes.sizes[others].sum())))
    return tuple(bars)


def _histogram(values: Array) -> tuple[Bar, ...]:
    """With round edges."""
    least = np.ptp(values) / _BARS
    power = 10 ** np.floor(np.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    # Rounding first keeps 0.3 / 0.1 from falling below 3.
    steps = np.floor(np.round(values / step, 9))
    sizes = np.bincount((steps - steps.min()).astype(np.intp))
    edges = [f"{(steps.min() + place) * step:,.12g}" for place in range(len(sizes) + 1)]
    return tuple(
        Bar(f"{low} to {high}", int(size))
        for low, high, size in zip(edges, edges[1:], sizes, strict=False)
    )
