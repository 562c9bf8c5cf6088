"""A file's statements, each ready to run by itself."""

import __future__

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from types import CodeType

from grader.usercode.job.effects import Effects, Import, Origins, effects_of
from grader.usercode.job.sources import remember

# What a cell that cannot be parsed may have been meant to define or change.
_MAY_DEFINE = re.compile(r"^[ \t]*(?:def |class |.*\bimport )?([\w, ]+)", re.MULTILINE)
_ONLY_CALLS = re.compile(r"^[ \t]*(?:return )?\w+\(.*", re.MULTILINE)
# Statements are compiled one by one, so the file's own import of this would not carry over.
_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag


@dataclass(frozen=True)
class Statement:
    cell: str
    code: ast.stmt | str
    """The whole cell's text where it cannot be parsed, so that compiling it raises the error."""
    effects: Effects
    first_line: str

    def compiled(self) -> CodeType:
        code = self.code if isinstance(self.code, str) else ast.Module([self.code], [])
        compiled: CodeType = compile(code, self.cell, "exec", _LAZY_ANNOTATIONS)
        return compiled


def read_statements(cells: Mapping[str, str], *, refitted: bool) -> Iterator[Statement]:
    """`refitted` says that the site fits the file's models itself, so their fits are dropped."""
    origins: dict[str, ast.stmt] = {}
    for cell, source in cells.items():
        remember(cell, source)
        lines = source.split("\n")
        try:
            nodes = _with_imports_apart(ast.parse(source).body)
            for node in map(_without_fit, nodes) if refitted else nodes:
                effects = effects_of(node, origins, refitted)
                origins |= dict.fromkeys(effects.binds, node) | _tried_imports(node)
                yield Statement(cell, node, effects, lines[node.lineno - 1])
        except SyntaxError:
            yield Statement(cell, source, Effects(binds=_may_define(source, origins)), lines[0])


def _tried_imports(node: ast.stmt) -> dict[str, ast.stmt]:
    """A library is no less one for being imported under `try`."""
    tried = node.body if isinstance(node, ast.Try) else []
    imports = (each for each in tried if isinstance(each, Import))
    return {name: each for each in imports for name in effects_of(each, {}).binds}


def _may_define(source: str, origins: Origins) -> set[str]:
    names = re.findall(r"\w+", " ".join(_MAY_DEFINE.findall(_ONLY_CALLS.sub("", source))))
    return {name for name in names if not isinstance(origins.get(name), Import)}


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
