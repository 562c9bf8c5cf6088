"""Teams whose files are alike in a way that no other file and no simple model is."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from grader.integrity.findings import Explained, Flag, Sign
from grader.integrity.likeness import Likeness
from grader.metrics.metric import Array, Kind
from grader.wording import count, rough

if TYPE_CHECKING:
    from grader.integrity.simple_models import Guess, SimpleModels

LARGEST_GROUP = 4
_NEIGHBOURS = 10
_TUNED_FAMILIES = 2
# A shape is only fitted to a file, so it matches less closely than the model that made it.
_IMITATION_SLACK = 2.5
# For explaining groups. Those with the best scores go first.
_MOST_SECONDS = 300
_INNOCENT = (
    "They may have followed the same tutorial or lecture with the same settings and seed, or have "
    "worked together without forming a team. This does not tell who had the file first."
)


@dataclass(frozen=True)
class Copies:
    likeness: Likeness
    models: SimpleModels
    is_plain: Callable[[int], bool]
    """Whether a submission is a pipeline that adds little to the starter."""

    def find(self) -> Iterator[Flag | Explained]:
        groups, crowds = self._groups()
        for lines in crowds:
            yield Explained(self._reason_for_crowd(lines), self._submissions(lines))
        end = time.thread_time() + _MOST_SECONDS
        for lines in groups:
            in_time = time.thread_time() < end
            reason = self._reason(lines) if in_time else "Time ran out before this was examined."
            yield Explained(reason, self._submissions(lines)) if reason else self._flag(lines)

    def _groups(self) -> tuple[list[list[int]], list[list[int]]]:
        """Those that stand apart from all other files, and those that only have the same one."""
        likeness, values = self.likeness, self.likeness.values
        sheet = likeness.sheet
        known = np.vstack([values[sheet.baselines], likeness.rows.comparable(likeness.rows.truth)])
        groups: list[set[int]] = []
        for line, near in likeness.neighbours(_NEIGHBOURS):
            for size in range(1, min(LARGEST_GROUP, len(near) + 1)):
                outsiders = np.vstack([values[near[size:]], known])
                if all(
                    likeness.stand_apart(values[line], values[o], outsiders) for o in near[:size]
                ):
                    group = {line, *near[:size]}
                    joined = group.union(*(other for other in groups if other & group))
                    groups = [other for other in groups if not other & group] + [joined]
                    break
        same: dict[int, list[int]] = {}
        grouped = set().union(*groups)
        for line in sheet.leading:
            if line not in grouped:
                same.setdefault(hash(values[line].tobytes()), []).append(line)
        groups.sort(key=lambda lines: -max(sheet.merit(sheet.files[n].public) for n in lines))
        return [sorted(group) for group in groups], [s for s in same.values() if len(s) > 1]

    def _reason_for_crowd(self, lines: Sequence[int]) -> str:
        likeness = self.likeness
        own, baselines = likeness.values[lines[0]], likeness.values[likeness.sheet.baselines]
        if (likeness.distance(own, baselines) < likeness.least).any():
            return "A baseline predicts nearly the same."
        if len(lines) > LARGEST_GROUP:
            return "So many teams have this file that it probably comes from a common example."
        return "Other files, or the true values, are too close to it to tell a copy."

    def _reason(self, lines: Sequence[int]) -> str:
        likeness = self.likeness
        if any(map(self.is_plain, self._submissions(lines))):
            return "A short pipeline gives these predictions."
        one, *others = likeness.values[lines]
        if (one == others).all() and self._repeats_a_season(one):
            return "The forecast only repeats one season, as any model of the calendar does."
        for line in lines[:LARGEST_GROUP]:
            for name, imitation in self.models.imitations(likeness.sheet.values[line]):
                apart = likeness.distance(
                    likeness.values[line], likeness.rows.comparable(imitation)
                )
                if apart < _IMITATION_SLACK * likeness.least:
                    return f"They are close to {name}, which many simple models give."
        return self._usual_model(lines)

    def _repeats_a_season(self, values: Array) -> bool:
        rows = self.likeness.rows
        season = rows.solution.rules.season
        if not 1 < season <= len(rows) / 2:
            return False
        places = rows.positions % season
        shape = np.bincount(places, values)[places] / np.bincount(places)[places]
        return bool(self.likeness.distance(values, shape) < _IMITATION_SLACK * self.likeness.least)

    def _usual_model(self, lines: Sequence[int]) -> str:
        """The nearest defaults are tried with other settings too."""
        likeness, stock = self.likeness, self.models.stock
        one, *others = likeness.values[lines]

        def answers(guesses: Sequence[Guess]) -> Array:
            return likeness.rows.comparable(np.array([g.answers for g in guesses], np.float32))

        def nearest(guesses: Sequence[Guess]) -> list[Guess]:
            if not guesses:
                return []
            return [guesses[place] for place in likeness.distance(one, answers(guesses)).argsort()]

        tunable = nearest([guess for guess in stock if guess.recipe])
        families = dict.fromkeys(guess.name for guess in tunable)
        leads = [next(g for g in tunable if g.name == name) for name in families]
        for guesses in chain([stock], map(self.models.variants, leads[:_TUNED_FAMILIES])):
            if guesses and not all(likeness.stand_apart(one, o, answers(guesses)) for o in others):
                return f"A usual model comes close to them: {nearest(guesses)[0].name}."
        if self.models.out_of_time and (one == others).all():
            return "Time ran out before all the usual models were tried."
        return ""

    def _flag(self, lines: Sequence[int]) -> Flag:
        likeness, rows = self.likeness, self.likeness.rows
        files, values = likeness.sheet.files, likeness.values[lines]
        teams = count(len({files[line].team for line in lines}), "team")
        differing = int((values != values[0]).any(axis=0).sum())
        compared = f"the {len(rows):,} rows that were compared"
        if not differing:
            title, seen = "The same predictions", f"The files of {teams} agree on all {compared}."
        elif rows.kind is Kind.CLUSTER:
            title = "Nearly the same clusters"
            seen = f"The files of {teams} group all but a few of {compared} in the same way."
        elif rows.hold_numbers:
            title = "The same errors"
            reach = likeness.usual_error / 2
            close = np.ptp(values, axis=0) <= reach
            seen = (
                f"The numbers of {teams} lie within {rough(reach, 2)} of each other "
                f"on {close.sum():,} of {compared}, as after rounding or small changes."
            )
        else:
            title = "The same mistakes"
            seen = f"The files of {teams} differ on {differing:,} of {compared}."
            seen += _shared_mistakes(values, rows.truth)
        seen += (
            " They stay together even on rows where they disagree with other teams, the baselines "
            "and the simple models that the site tried."
        )
        return Flag(Sign.ALIKE, title, seen, _INNOCENT, self._submissions(lines))

    def _submissions(self, lines: Sequence[int]) -> tuple[int, ...]:
        return tuple(sorted(self.likeness.sheet.files[line].submission for line in lines))


def _shared_mistakes(values: Array, truth: Array) -> str:
    shared = ((values == values[0]).all(axis=0) & (values[0] != truth)).sum()
    return f" They share {count(int(shared), 'wrong answer')}."
