"""Catch the student's own use of what an exercise rules out.

Imports are left alone: the modules are loaded already, libraries need them, and a student may
import one to check an answer. So this reads the lines that will run, and watches what they call.
"""

import ast
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from types import CodeType, MethodType, ModuleType
from typing import NoReturn

from grader.outcomes import InputError
from grader.usercode.job.statements import Statement

_TOOL = 4  # one of the ids that sys.monitoring has set aside for no other use
_CALLS_CHECKED = 1_000
"""In each case. After these, each place that calls is checked once more, and loops run freely."""


class Watch:
    def __init__(self, forbidden: Sequence[str]) -> None:
        self._forbidden = forbidden
        self._calls = 0
        self.breach = ""
        if forbidden:
            if sys.monitoring.get_tool(_TOOL) is None:
                sys.monitoring.use_tool_id(_TOOL, "forbidden")
            sys.monitoring.register_callback(_TOOL, sys.monitoring.events.CALL, self._on_call)

    def check_text(self, statements: Iterable[Statement]) -> None:
        """Before any of them runs."""
        if not self._forbidden:
            return
        nodes = [
            (statement.cell, node)
            for statement in statements
            if not isinstance(statement.code, str)
            for node in ast.walk(statement.code)
        ]
        meanings = defaultdict(set)
        for _, node in nodes:
            for name, dotted in _imported(node):
                meanings[name].add(dotted)
        for cell, node in nodes:
            if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
                root, *rest = _path(node)
                for dotted in (".".join([meaning, *rest]) for meaning in meanings.get(root, ())):
                    if rule := self._rule_by_name(dotted):
                        self._refuse(f"Line {node.lineno} of {cell} uses {dotted}", rule)

    def check_function(self, name: str, function: object) -> None:
        if rule := self._rule_for(function):
            self._refuse(f"{name} is a library's own function", rule)

    def watched(self, code: CodeType) -> CodeType:
        if self._forbidden:
            sys.monitoring.set_local_events(_TOOL, code, sys.monitoring.events.CALL)
            for inner in code.co_consts:
                if isinstance(inner, CodeType):
                    self.watched(inner)
        return code

    def renew(self) -> None:
        if self._calls > _CALLS_CHECKED:
            sys.monitoring.restart_events()
        self._calls, self.breach = 0, ""

    def _on_call(self, code: CodeType, offset: int, called: object, first: object) -> object:
        # The first argument is the function that map or partial will call.
        for function in (called, first) if callable(first) else (called,):
            if rule := self._rule_for(function):
                line = next(line for start, end, line in code.co_lines() if start <= offset < end)
                name = getattr(function, "__name__", type(function).__name__)
                self._refuse(f"Line {line} of {code.co_filename} calls {name}", rule)
        self._calls += 1
        return sys.monitoring.DISABLE if self._calls > _CALLS_CHECKED else None

    def _rule_by_name(self, dotted: str) -> str | None:
        return next((rule for rule in self._forbidden if f"{dotted}.".startswith(f"{rule}.")), None)

    def _rule_for(self, function: object) -> str | None:
        while isinstance(function, partial | MethodType):
            function = function.func if isinstance(function, partial) else function.__func__
        by_home = self._rule_by_name(str(getattr(function, "__module__", "")))
        return by_home or next((r for r in self._forbidden if _is_in(function, _loaded(r))), None)

    def _refuse(self, what: str, rule: str) -> NoReturn:
        self.breach = f"{what}, and this exercise rules out {rule}. Work it out in your own code."
        raise InputError(self.breach)


def _imported(node: ast.AST) -> Iterator[tuple[str, str]]:
    """Each name that an import binds, with the dotted name of what it means."""
    match node:
        case ast.Import(names=aliases):
            for alias in aliases:
                package = alias.name.partition(".")[0]
                yield (alias.asname, alias.name) if alias.asname else (package, package)
        case ast.ImportFrom(module=module, names=aliases):
            yield from ((alias.asname or alias.name, f"{module}.{alias.name}") for alias in aliases)


def _path(node: ast.expr) -> list[str]:
    match node:
        case ast.Attribute(value=owner, attr=name):
            return [*_path(owner), name]
        case ast.Name(id=name):
            return [name]
    return [""]


def _loaded(dotted: str) -> object:
    """None if it has not been imported, in which case nothing can be calling it."""
    if (module := sys.modules.get(dotted)) or "." not in dotted:
        return module
    outer, _, name = dotted.rpartition(".")
    owner = _loaded(outer)
    # A package's own getattr may import, which takes long.
    return vars(owner).get(name) if isinstance(owner, ModuleType) else getattr(owner, name, None)


def _is_in(function: object, ruled_out: object) -> bool:
    if not isinstance(ruled_out, ModuleType):
        return ruled_out is not None and function is ruled_out
    # Some functions do not name the module that offers them, as a ufunc of scipy.special.
    name = getattr(function, "__name__", None)
    offered = vars(ruled_out)
    return (
        isinstance(name, str)
        and offered.get(name) is function
        and name in offered.get("__all__", ())
    )
