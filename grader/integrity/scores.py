"""Scores that are hard to believe. Rows' errors are compared, so any metric will do."""

import math
from collections.abc import Iterator
from statistics import NormalDist
from typing import TYPE_CHECKING

import numpy as np

from grader.integrity.findings import Flag, Sign
from grader.integrity.sheet import Rows, Sheet, standard_error
from grader.metrics.metric import Array, Kind
from grader.wording import rough

if TYPE_CHECKING:
    from grader.integrity.simple_models import SimpleModels

_STANDARD_ERRORS = 4.0
# With many teams the bar rises, so that noise alone flags one in this share of challenges.
_FALSE_ALARMS = 0.001
# Of the next best's error: far below where several teams level off, and nearly none in any case.
_FAR_BELOW, _NEARLY_NONE = 0.6, 0.05
_LEVEL_TEAMS, _LEVEL_WITHIN = 3, 1.1
_FEWEST_UNITS = 8
_TYPICAL_OF = 250


def too_good(sheet: Sheet, models: SimpleModels) -> Iterator[Flag]:
    """The few at the top, if a wide gap parts them from all others."""
    rows, files = sheet.rows, sheet.files
    if not rows.truth.any():  # clusters that have no true groups
        return
    error = {line: float(rows.errors(sheet.values[line]).mean()) for line in range(len(files))}
    best: dict[int, int] = {}
    for line in sorted([*sheet.standing, *sheet.baselines], key=error.__getitem__):
        best.setdefault(files[line].team, line)
    order = list(best.values())
    for ahead in range(min(max(3, len(order) // 10), len(order) - 1), 0, -1):
        top, (rival, *rest) = order[:ahead], order[ahead:]
        level = sum(error[line] <= _LEVEL_WITHIN * error[rival] for line in rest) + 1
        # Clusters come in leaps: the right method can be far ahead of a crowd with the wrong one.
        levels_off = level >= _LEVEL_TEAMS and rows.kind is not Kind.CLUSTER
        bar = (_FAR_BELOW if levels_off else _NEARLY_NONE) * error[rival]
        if error[top[-1]] >= bar or any(files[line].baseline for line in top):
            continue
        theirs = rows.errors(sheet.values[rival])
        suspects = [
            line
            for line in top
            if sheet.merit(files[line].public) > sheet.merit(files[rival].public)
            and _lead(rows, theirs - rows.errors(sheet.values[line])) > _STANDARD_ERRORS
            and not _is_matched(rows, sheet.values[line], models)
        ]
        for line in suspects:
            yield Flag(
                Sign.TOO_GOOD,
                "A score too good to be true",
                f"Its public score is {rough(files[line].public)}, and the next best is "
                f"{rough(files[rival].public)}. Row by row it has "
                f"{error[line] / error[rival]:.0%} of that one's error, which is far beyond luck.",
                "The team may have found a much better model, or a column that gives the target "
                "away. The labels of a public data set can also be looked up.",
                (files[line].submission,),
            )
        if suspects:
            return


def _lead(rows: Rows, gains: Array) -> float:
    noise = standard_error(gains, 2 * rows.units + rows.is_public)
    return float(gains.mean()) / noise if noise else math.inf


def _is_matched(rows: Rows, values: Array, models: SimpleModels) -> bool:
    """Whether a usual model comes near it, which the rest of the class has yet to try."""
    rows = rows.head(models.rows)
    own = rows.errors(values[: len(rows)]).mean()
    return any(own >= _FAR_BELOW * rows.errors(guess.answers).mean() for guess in models.stock)


def public_gaps(sheet: Sheet) -> Iterator[Flag]:
    """Teams that lead the class on public rows, by far more than they do on private ones."""
    rows, files = sheet.rows, sheet.files
    boards = (rows.is_public, ~rows.is_public)
    if any(len(np.unique(rows.units[board])) < _FEWEST_UNITS for board in boards):
        return
    gaps = {
        line: sheet.merit(files[line].public) - sheet.merit(private)
        for line in [*sheet.leading, *sheet.baselines]
        if (private := files[line].private) is not None
    }
    if len(gaps) < 3:
        return
    # The better half, since a poor model's errors say little about which rows are hard.
    field = sorted(gaps, key=lambda line: -sheet.merit(files[line].public))
    field = field[: max(3, len(field) // 2)]
    usual_gap = float(np.median([gaps[line] for line in field]))
    spaced = field[:: math.ceil(len(field) / _TYPICAL_OF)]
    typical = np.median(rows.errors(sheet.values[spaced]), axis=0)
    bar = max(_STANDARD_ERRORS, NormalDist().inv_cdf(1 - _FALSE_ALARMS / len(gaps)))
    for line in field:
        private_score = files[line].private or 0
        if files[line].baseline or gaps[line] <= max(usual_gap, 0):
            continue
        gains = typical - rows.errors(sheet.values[line])
        public, private = (float(gains[board].mean()) for board in boards)
        noises = [standard_error(gains[board], rows.units[board]) for board in boards]
        # A lead that is lost, and not a model that merely breaks down on the private rows.
        fall = public - max(private, -public)
        if public > 0 and fall > bar * math.hypot(*noises):
            yield Flag(
                Sign.PUBLIC_GAP,
                "A public score far above the private one",
                f"It scores {rough(files[line].public)} on the public rows and "
                f"{rough(private_score)} on the private ones, {rough(gaps[line], 2)} worse. The "
                f"better half of the class does {rough(abs(usual_gap), 2)} "
                f"{'worse' if usual_gap > 0 else 'better'}, and the difference is beyond luck.",
                "Trying many variants and keeping what the public board likes fits a model to "
                "those rows, with no bad intent. The private rows may also differ.",
                (files[line].submission,),
            )
