"""What a table is split by: the target, a column of groups or a column of times."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from grader.design.choices import Choices
from grader.design.fields import Field, Type
from grader.design.preview import Finding
from grader.design.sheet import Sheet
from grader.design.splitting.candidates import holds_times, looks_like_groups, names_groups
from grader.design.target import Target
from grader.outcomes import InputError
from grader.structure import SplitKind
from grader.tasks.task import Task
from grader.wording import listing, quote

_FEWEST_TIMES = 10
# A clock that is put back repeats an hour.
_ONE_ROW_A_TIME = 0.95
_STRETCHES = 5
_GROUPS_A_CLASS = 5
_MOST_ROWS = 0.9


@dataclass(frozen=True)
class Basis:
    kind: SplitKind
    field: Field | None = None
    """None for a stratified split, and for a forecast in the table's own order."""

    @property
    def times(self) -> Field | None:
        return self.field if self.kind is SplitKind.TIME else None

    @property
    def groups(self) -> Field | None:
        return self.field if self.kind is SplitKind.GROUP else None

    @property
    def is_one_series(self) -> bool:
        times = self.times
        return times is not None and times.distinct >= _ONE_ROW_A_TIME * len(times.values)


def basis_for(sheet: Sheet, target: Target, task: Task, choices: Choices) -> Basis:
    kind = choices.split and SplitKind(choices.split)
    if task.in_time_order:
        if kind not in (None, SplitKind.TIME):
            raise InputError(
                "A forecast's hidden rows must come after its training rows. Split by time, or "
                "choose regression."
            )
        kind = SplitKind.TIME
    if kind is SplitKind.STRATIFIED:
        return Basis(kind)
    if choices.split_column:
        field = sheet.find(choices.split_column, "to split by")
        kind = kind or (SplitKind.TIME if holds_times(field) else SplitKind.GROUP)
        return _checked(Basis(kind, field), target)

    others = [field for field in sheet.fields if field is not target.field]
    times = sorted(filter(holds_times, others), key=lambda f: (f.gaps.any(), -f.distinct))
    groups = [field for field in others if names_groups(field)]
    if kind is None:
        return _proposed(times, groups, target)
    if found := times if kind is SplitKind.TIME else groups:
        return _checked(Basis(kind, found[0]), target)
    if task.in_time_order:
        return Basis(kind)
    raise InputError(
        f"A split by {kind} needs a column, and none plainly holds {kind}s. Choose from "
        f"{listing(field.name for field in others)}."
    )


def ignored_structure(sheet: Sheet, target: Target, basis: Basis) -> list[Finding]:
    """Times and groups that the split takes no account of."""
    others = [field for field in sheet.fields if field not in (target.field, basis.field)]
    messages = []
    if basis.kind is not SplitKind.TIME and (times := list(filter(holds_times, others))):
        messages.append(
            f"{quote(times[0].name)} holds times, and the split is random, so models learn from "
            "rows that come after the hidden ones. If they are to predict the future, split by "
            "time."
        )
    if basis.kind is SplitKind.STRATIFIED:
        messages += [
            f"{quote(field.name)} seems to name {field.distinct:,} groups of rows, which fall on "
            "both sides, so models can score by recognising them. If they are to work on new "
            "groups, split by this column."
            for field in others
            if looks_like_groups(field, target)
        ]
    return [Finding(message, mended=False) for message in messages]


def forecast_doubts(basis: Basis, features: Sequence[Field]) -> list[Finding]:
    messages = []
    if not basis.times:
        messages.append("No column holds times, so the rows are taken to be in time order.")
    elif not basis.is_one_series:
        messages.append(
            f"Several rows share a time in {quote(basis.times.name)}, and a forecast continues one "
            "series. For several series, choose regression with a split by time."
        )
    if others := [field.name for field in features if field is not basis.times]:
        messages.append(
            f"Students get {listing(others)} for the hidden times too. Drop what would not be "
            "known in advance."
        )
    return [Finding(message, mended=False) for message in messages]


def _proposed(times: Sequence[Field], groups: Sequence[Field], target: Target) -> Basis:
    time = next((field for field in times if _can_split_by_time(field, target)), None)
    group = next((field for field in groups if _can_split_by_group(field, target)), None)
    # Shops that all report each day are asked about later days, and patients about new patients.
    if time and (not group or len(time.values) / time.distinct >= group.distinct / 2):
        return Basis(SplitKind.TIME, time)
    return Basis(SplitKind.GROUP, group) if group else Basis(SplitKind.STRATIFIED)


def _can_split_by_group(field: Field, target: Target) -> bool:
    if field.gaps.any():
        return False
    if not target.classes:
        return True
    # A species_id beside the species would hide whole classes.
    groups_a_class = pd.Series(field.values).groupby(target.values).transform("nunique")
    return bool((groups_a_class >= _GROUPS_A_CLASS).mean() >= _MOST_ROWS)


def _can_split_by_time(field: Field, target: Target) -> bool:
    if field.doubt or np.isnan(field.values).any() or field.distinct < _FEWEST_TIMES:
        return False
    if not target.classes:
        return True
    # Classes that were collected one after the other would leave some unseen, or a board with one.
    *early, public, private = np.array_split(target.values[field.values.argsort()], _STRETCHES)
    unseen = ~np.isin(np.concatenate([public, private]), np.concatenate(early))
    return bool(np.ptp(public) and np.ptp(private) and unseen.mean() < 0.01)


def _checked(basis: Basis, target: Target) -> Basis:
    assert basis.field
    name, gaps = quote(basis.field.name), basis.field.gaps
    if basis.field is target.field:
        raise InputError(f"{name} is the target. Choose another column to split by.")
    if gaps.any():
        raise InputError(
            f"{name} decides the split, and is empty in {gaps.sum():,} of {len(gaps):,} rows. "
            "Fill or remove those rows, or split another way."
        )
    if times := basis.times:
        if times.doubt:
            raise InputError(times.doubt)
        if times.type not in (Type.NUMBER, Type.DATE) or np.isnan(times.values).any():
            raise InputError(
                f"A split by time needs dates or numbers, and {name} holds other text. Write "
                "every date alike, as in 2024-12-31 or 2024-12-31 23:59."
            )
    return basis
