"""Which statements of a file must run for a variable to get its value."""

from collections import defaultdict
from collections.abc import Iterable

from grader.usercode.job.effects import Effects
from grader.usercode.job.statements import Statement


class Dependencies:
    """For each variable, the numbers of the statements that give it its value."""

    def __init__(self, statements: Iterable[Statement]) -> None:
        self._made_by: defaultdict[str, set[int]] = defaultdict(set)
        self._looks_up: defaultdict[str, set[str]] = defaultdict(set)
        self._part_of: dict[str, str | None] = {}
        self.setup: set[int] = set()
        self.needs: dict[int, set[int]] = {}
        """For each statement, those that it depends on."""
        for number, statement in enumerate(statements):
            self._add(number, statement.effects)

    def of(self, *names: str) -> set[int]:
        reached = set(names)
        while more := set().union(*(self._looks_up[name] for name in reached)) - reached:
            reached |= more
        return set().union(*(self._made_by[name] for name in reached))

    def _add(self, number: int, effects: Effects) -> None:
        self.needs[number] = self.of(*effects.reads)
        needed = {number} | self.needs[number]
        later = effects.reads_later.union(*(self._looks_up[name] for name in effects.reads))
        changed = effects.binds | self._sharing(effects.alters)
        if effects.always_binds:
            for name in effects.binds:
                self._made_by[name], self._looks_up[name] = set(), set()
                self._part_of[name] = effects.part_of
        for name in changed:
            self._made_by[name] |= needed
            self._looks_up[name] |= later
        if effects.is_setup:
            self.setup |= needed

    def _sharing(self, altered: set[str]) -> set[str]:
        """With the variables that they are parts of, and those that were built from them."""
        altered = set(altered)
        while wholes := set(filter(None, map(self._part_of.get, altered))) - altered:
            altered |= wholes
        origins = [numbers for name in altered if (numbers := self._made_by[name])]
        return altered | {
            name
            for name, numbers in self._made_by.items()
            if any(origin <= numbers for origin in origins)
        }
