"""Run those statements of a notebook that its model depends on, and no others."""

import __future__

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any

from grader.pipelines.job.cells import read_cells
from grader.pipelines.job.effects import Effects, Import, effects_of
from grader.pipelines.job.sources import new_module, remember
from grader.wording import listing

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
    first_line: str


class _Dependencies:
    """For each variable, the numbers of the statements that give it its value."""

    def __init__(self, statements: Iterable[_Statement]) -> None:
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


def run_notebook(
    file: bytes, choices: Sequence[str], settings: Sequence[str], notes: list[str]
) -> dict[str, Any]:
    """Makes the first of `choices` that the notebook defines, and the `settings`."""
    statements = list(_statements(read_cells(file)))
    dependencies = _Dependencies(statements)
    if not (defined := [name for name in choices if dependencies.of(name)]):
        return {}
    wanted, *passed_over = defined
    numbers = sorted(dependencies.of(wanted, *settings) | dependencies.setup)
    cells = ", ".join(dict.fromkeys(statements[number].cell for number in numbers))
    notes.append(f"Ran only the lines that {wanted} depends on, in {cells}.")
    notes += [f"The notebook also defines {name}, but {wanted} counts." for name in passed_over]
    # The name that Jupyter gives it.
    variables = new_module("__main__")
    for number in numbers:
        statement = statements[number]
        try:
            exec(compile(statement.code, statement.cell, "exec", _LAZY_ANNOTATIONS), variables)
        except Exception:
            # The line that fails, such as read_csv, is seldom the one to change.
            later = (statements[n] for n in numbers if number in dependencies.needs[n])
            if lines := listing(each.first_line for each in later if each.effects.passes_on):
                notes.append(f"{wanted} needs the line that failed because of these: {lines}.")
            raise
    return variables


def _statements(cells: dict[str, str]) -> Iterator[_Statement]:
    origins: dict[str, ast.stmt] = {}
    for cell, source in cells.items():
        remember(cell, source)
        lines = source.split("\n")
        try:
            for node in map(_without_fit, _with_imports_apart(ast.parse(source).body)):
                effects = effects_of(node, origins)
                origins |= dict.fromkeys(effects.binds, node)
                yield _Statement(cell, ast.Module([node], []), effects, lines[node.lineno - 1])
        except SyntaxError:
            names = re.findall(r"\w+", " ".join(_MAY_DEFINE.findall(source)))
            yield _Statement(cell, source, Effects(binds=set(names)), lines[0])


def _with_imports_apart(nodes: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    """Of `import numpy, seaborn`, the half that is not needed may not be installed."""
    for node in nodes:
        if isinstance(node, Import):
            for alias in node.names:
                single = copy(node)
                single.names = [alias]
                yield single
        else:
            yield node


def _without_fit(node: ast.stmt) -> ast.stmt:
    """`model = Ridge().fit(X, y)` names the model without needing the data."""
    match node:
        case ast.Assign(value=call) | ast.Expr(value=call):
            match call:
                case ast.Call(func=ast.Attribute(value=estimator, attr="fit")):
                    node.value = estimator
    return node
