"""Dealing the rows so that no hidden one is a copy of a row that students have seen."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from grader.design.choices import Choices
from grader.design.fields import Field
from grader.design.preview import Finding
from grader.design.splitting.basis import Basis
from grader.design.splitting.duplicates import are_coincidences, patterns
from grader.design.target import Target
from grader.metrics.metric import Array
from grader.outcomes import InputError
from grader.splits import Shares, Split, by_group, by_time, stratified
from grader.structure import SplitKind
from grader.tasks.task import Task
from grader.wording import count, listing, quote

_SHARE = 0.2
# Errors grow with the horizon, and a long one would measure little but the trend.
_FORECAST_SHARE = 0.1
_PARTS = 3
_FEW_ROWS = 10


def shares_for(task: Task, choices: Choices) -> Shares:
    usual = _FORECAST_SHARE if task.in_time_order else _SHARE
    public, private = choices.public_share, choices.private_share
    return Shares(usual if public is None else public, usual if private is None else private)


def deal(
    target: Target,
    features: Sequence[Field],
    basis: Basis,
    shares: Shares,
    rng: np.random.Generator,
) -> tuple[Split, list[Finding]]:
    rows = np.arange(len(target.values))
    values = [field.values for field in features]
    codes = patterns(values, len(rows))
    copies = len(rows) - int(codes.max()) - 1
    findings = []
    if copies and are_coincidences(codes, values):
        if features:
            findings.append(_coincidences(len(rows) - copies))
        codes, copies = rows, 0

    if basis.kind is SplitKind.STRATIFIED:
        split, lost = _stratified(target, codes, shares, rng), 0
    else:
        split = _by_column(basis, rows, shares, rng)
        split, lost = _without_copies(split, codes) if copies else (split, 0)
    if target.classes:
        _require_two_classes(target, split)
    if copies:
        findings.append(_copies(copies, lost))
    return split, [*findings, *_rare_classes(target, split)]


def _stratified(target: Target, codes: Array, shares: Shares, rng: np.random.Generator) -> Split:
    """Deals one row of each set of equal rows, which the others follow."""
    commonness = target.classes.sizes[target.values] if target.classes else np.zeros(len(codes))
    # The row of the rarest class stands for its set, so that each class reaches the training rows.
    rarest_first = commonness.argsort(kind="stable")
    leaders = rarest_first[np.unique(codes[rarest_first], return_index=True)[1]]
    swamps_a_board = np.bincount(codes) > max(
        2, min(shares.public, shares.private) * len(codes) / 2
    )
    dealt = leaders[~swamps_a_board]
    strata = target.strata(dealt)
    is_splittable = np.bincount(strata)[strata] >= _PARTS
    dealt, strata = dealt[is_splittable], strata[is_splittable]
    split = stratified(pd.Series(strata, name=target.name), shares, rng)
    is_public, is_private = (np.isin(codes, codes[dealt[p]]) for p in (split.public, split.private))
    return Split(*map(np.flatnonzero, (~is_public & ~is_private, is_public, is_private)))


def _by_column(basis: Basis, rows: Array, shares: Shares, rng: np.random.Generator) -> Split:
    if groups := basis.groups:
        # By their text, since long ids do not survive as floats.
        names = pd.arrays.ArrowExtensionArray(groups.column.trimmed())
        return by_group(pd.Series(names, name=groups.name), shares, rng)
    times = pd.Series(basis.times.values, name=basis.times.name) if basis.times else pd.Series(rows)
    return by_time(times, shares, rng)


def _without_copies(split: Split, codes: Array) -> tuple[Split, int]:
    """Moving a copy to its twin would break up a group or the order of time."""
    public = split.public[~np.isin(codes[split.public], codes[split.train])]
    earlier = np.concatenate([split.train, public])
    private = split.private[~np.isin(codes[split.private], codes[earlier])]
    if not (len(public) and len(private)):
        raise InputError(
            "With this split, every row of a board is a copy of a row outside it. Publish a "
            "column that tells them apart, or split another way."
        )
    return Split(split.train, public, private), len(codes) - len(earlier) - len(private)


def _require_two_classes(target: Target, split: Split) -> None:
    for board, rows in (("public", split.public), ("private", split.private)):
        if not np.ptp(target.values[rows]):
            raise InputError(
                f"Only one class of {quote(target.name)} is among the {board} rows, so one guess "
                "would be right for all. Add rows of the other classes, or split another way."
            )


def _copies(copies: int, lost: int) -> Finding:
    fact = f"{count(copies, 'row repeats', 'rows repeat')} another in every published column."
    remedy = "Duplicates stay on one side of the split"
    if lost:
        remedy += f", for which {count(lost, 'hidden row is', 'hidden rows are')} left out"
    return Finding(f"{fact} {remedy}.", mended=True)


def _coincidences(different: int) -> Finding:
    return Finding(
        f"The published columns make only {count(different, 'different row')}, so rows are equal "
        "by coincidence. They are not treated as duplicates, and fall on both sides.",
        mended=False,
    )


def _rare_classes(target: Target, split: Split) -> list[Finding]:
    if not (classes := target.classes):
        return []
    names = np.array(classes.names)
    hidden = np.concatenate([split.public, split.private])
    is_hidden = np.isin(np.arange(len(names)), target.values[hidden])
    is_rare = classes.sizes < _FEW_ROWS
    findings = []
    unseen = ~np.isin(np.arange(len(names)), target.values[split.train])
    if unseen.any():
        message = (
            f"This split leaves no training row of {listing(names[unseen])}, so no model can "
            "learn that. Split another way, or add rows."
        )
        findings.append(Finding(message, mended=False))
    if len(unsplit := names[is_rare & ~is_hidden]):
        message = f"Classes too rare to split stay in the training rows: {listing(unsplit)}."
        findings.append(Finding(message, mended=True))
    if len(thin := names[is_rare & is_hidden]):
        message = (
            f"Rare classes, with under {_FEW_ROWS} rows each, let single rows sway the scores: "
            f"{listing(thin)}. Add rows of them, or merge them."
        )
        findings.append(Finding(message, mended=False))
    return findings
