"""Run those statements of a notebook that its model depends on, and no others."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from grader.pipelines.job.cells import read_cells
from grader.pipelines.job.effects import Effects, effects_of, root_of
from grader.pipelines.job.sources import new_module, remember

# What a cell that cannot be parsed may have been meant to define or change.
_MAY_DEFINE = re.compile(r"^\s*(?:def |class |.*\bimport )?([\w, ]+)", re.MULTILINE)


@dataclass(frozen=True)
class _Statement:
    cell: str
    code: ast.Module | str
    """The whole cell's text where it cannot be parsed, so that running it raises the error."""
    effects: Effects
    part_of: str | None = None
    """For `step = model[-1]`, the variable that changes along with `step`."""


class _Dependencies:
    """For each variable, the statements that give it the value it has so far."""

    def __init__(self) -> None:
        self.made_by: defaultdict[str, set[int]] = defaultdict(set)
        self._looks_up: defaultdict[str, set[str]] = defaultdict(set)
        self._part_of: dict[str, str | None] = {}
        self.setup: set[int] = set()

    def of(self, names: Iterable[str]) -> set[int]:
        return {number for name in self._reach(names) for number in self.made_by.get(name, ())}

    def add(self, number: int, statement: _Statement) -> None:
        effects = statement.effects
        needed = {number} | self.of(effects.reads)
        later = effects.reads_later.union(*(self._looks_up[name] for name in effects.reads))
        for name in effects.replaces:
            self.made_by[name], self._looks_up[name] = set(), set()
            self._part_of[name] = statement.part_of
        for name in effects.replaces | effects.may_replace | self._sharing(effects.alters):
            self.made_by[name] |= needed
            self._looks_up[name] |= later
        if effects.is_setup:
            self.setup |= needed

    def _reach(self, names: Iterable[str]) -> set[str]:
        reached = set(names)
        while more := set().union(*(self._looks_up[name] for name in reached)) - reached:
            reached |= more
        return reached

    def _sharing(self, altered: set[str]) -> set[str]:
        """With the variables that they are parts of, and those that were built from them."""
        altered = altered | {whole for name in altered if (whole := self._part_of.get(name))}
        origins = [self.made_by[name] for name in altered if self.made_by.get(name)]
        return altered | {
            name
            for name, numbers in self.made_by.items()
            if any(origin <= numbers for origin in origins)
        }


def run_notebook(
    file: bytes, choices: Sequence[str], settings: Sequence[str], notes: list[str]
) -> dict[str, Any]:
    """Makes the first of `choices` that the notebook defines, and the `settings`."""
    statements = list(_statements(read_cells(file)))
    dependencies = _Dependencies()
    for number, statement in enumerate(statements):
        dependencies.add(number, statement)
    wanted = next((name for name in choices if name in dependencies.made_by), None)
    if wanted is None:
        return {}
    numbers = dependencies.of([wanted, *settings]) | dependencies.setup
    needed = [statements[number] for number in sorted(numbers)]
    cells = ", ".join(dict.fromkeys(statement.cell for statement in needed))
    notes.append(f"Ran only the lines that {wanted} depends on, in {cells}.")
    # The name that Jupyter gives it.
    variables = new_module("__main__")
    for statement in needed:
        exec(compile(statement.code, statement.cell, "exec"), variables)
    return variables


def _statements(cells: dict[str, str]) -> Iterator[_Statement]:
    functions: dict[str, ast.FunctionDef] = {}
    for cell, source in cells.items():
        remember(cell, source)
        try:
            for node in ast.parse(source).body:
                yield _read(cell, _without_fit(node), functions)
                if isinstance(node, ast.FunctionDef):
                    functions[node.name] = node
        except SyntaxError:
            names = re.findall(r"\w+", " ".join(_MAY_DEFINE.findall(source)))
            yield _Statement(cell, source, Effects(may_replace=set(names)))


def _read(cell: str, node: ast.stmt, functions: dict[str, ast.FunctionDef]) -> _Statement:
    part_of = root_of(node.value) if isinstance(node, ast.Assign) else None
    return _Statement(cell, ast.Module([node], []), effects_of(node, functions), part_of)


def _without_fit(node: ast.stmt) -> ast.stmt:
    """`model = Ridge().fit(X, y)` names the model without needing the data."""
    match node:
        case ast.Assign(value=ast.Call(func=ast.Attribute(value=estimator, attr="fit"))):
            node.value = estimator
    return node
