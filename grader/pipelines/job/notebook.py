"""Run those statements of a notebook that its model depends on, and no others."""

import __future__

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from grader.pipelines.job.cells import read_cells
from grader.pipelines.job.effects import Effects, effects_of
from grader.pipelines.job.sources import new_module, remember

# What a cell that cannot be parsed may have been meant to define or change.
_MAY_DEFINE = re.compile(r"^[ \t]*(?:def |class |.*\bimport )?([\w, ]+)", re.MULTILINE)
# Statements are compiled one by one, so the notebook's own import of this would not carry over.
_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag


@dataclass(frozen=True)
class _Statement:
    cell: str
    code: ast.Module | str
    """The whole cell's text where it cannot be parsed, so that running it raises the error."""
    effects: Effects


class _Dependencies:
    """For each variable, the numbers of the statements that give it its value."""

    def __init__(self, statements: Iterable[_Statement]) -> None:
        self._made_by: defaultdict[str, set[int]] = defaultdict(set)
        self._looks_up: defaultdict[str, set[str]] = defaultdict(set)
        self._part_of: dict[str, str | None] = {}
        self.setup: set[int] = set()
        for number, statement in enumerate(statements):
            self._add(number, statement.effects)

    def of(self, *names: str) -> set[int]:
        reached = set(names)
        while more := set().union(*(self._looks_up[name] for name in reached)) - reached:
            reached |= more
        return set().union(*(self._made_by[name] for name in reached))

    def _add(self, number: int, effects: Effects) -> None:
        needed = {number} | self.of(*effects.reads)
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


def run_notebook(
    file: bytes, choices: Sequence[str], settings: Sequence[str], notes: list[str]
) -> dict[str, Any]:
    """Makes the first of `choices` that the notebook defines, and the `settings`."""
    statements = list(_statements(read_cells(file)))
    dependencies = _Dependencies(statements)
    if not (defined := [name for name in choices if dependencies.of(name)]):
        return {}
    wanted, *passed_over = defined
    numbers = dependencies.of(wanted, *settings) | dependencies.setup
    needed = [statements[number] for number in sorted(numbers)]
    cells = ", ".join(dict.fromkeys(statement.cell for statement in needed))
    notes.append(f"Ran only the lines that {wanted} depends on, in {cells}.")
    notes += [f"The notebook also defines {name}, but {wanted} counts." for name in passed_over]
    # The name that Jupyter gives it.
    variables = new_module("__main__")
    for statement in needed:
        exec(compile(statement.code, statement.cell, "exec", _LAZY_ANNOTATIONS), variables)
    return variables


def _statements(cells: dict[str, str]) -> Iterator[_Statement]:
    origins: dict[str, ast.stmt] = {}
    for cell, source in cells.items():
        remember(cell, source)
        try:
            for node in map(_without_fit, ast.parse(source).body):
                effects = effects_of(node, origins)
                origins |= dict.fromkeys(effects.binds, node)
                yield _Statement(cell, ast.Module([node], []), effects)
        except SyntaxError:
            names = re.findall(r"\w+", " ".join(_MAY_DEFINE.findall(source)))
            yield _Statement(cell, source, Effects(binds=set(names)))


def _without_fit(node: ast.stmt) -> ast.stmt:
    """`model = Ridge().fit(X, y)` names the model without needing the data."""
    match node:
        case ast.Assign(value=call) | ast.Expr(value=call):
            match call:
                case ast.Call(func=ast.Attribute(value=estimator, attr="fit")):
                    node.value = estimator
    return node
