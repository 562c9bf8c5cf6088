"""After `def r2`, the line `r2 = r2_score(y, p)` would put a number in the function's place."""

import ast
from collections.abc import Collection, Iterator, Sequence

from grader.usercode.job.statements import Statement
from grader.wording import quote


def without_reuse(
    statements: Sequence[Statement], functions: Collection[str], notes: list[str]
) -> Iterator[Statement]:
    """It guards the asked functions, and the helpers that other functions call."""
    trees = [each.code for each in statements if isinstance(each.code, ast.stmt)]
    defs = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    guarded = {*functions, *_only_called(defs)}
    own = {each.name for each in defs}
    defined: set[str] = set()
    reused: set[str] = set()
    for statement in statements:
        node, binds = statement.code, statement.effects.binds
        if isinstance(node, str):
            yield statement
            continue
        made = {name for name in binds & guarded if _defines(node, name, own)}
        # After `mae = mae(y, p)`, the line `mae = round(mae)` wraps no function.
        lost = {
            name for name in (binds & defined) - made if name in reused or not _wraps(node, name)
        }
        if lost:
            reused |= lost
            notes.append(
                f"The line {quote(statement.first_line)} was left out, since it uses the name of "
                f"your function {min(lost)} for something else."
            )
        else:
            defined, reused = defined | made, reused - made
            yield statement


def _only_called(defs: Sequence[ast.FunctionDef]) -> set[str]:
    """A name that some function reads as a value may be meant to become one."""
    nodes = [node for each in defs for node in ast.walk(each)]
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    names = {node for node in nodes if isinstance(node, ast.Name)}
    return {node.id for node in names} - {node.id for node in names - called}


def _defines(node: ast.stmt, name: str, own: Collection[str]) -> bool:
    """`own` has the names of all of the file's functions and methods."""
    match node:
        case ast.Assign(value=ast.Lambda()):
            return True
        case ast.Assign(value=ast.Name(id=other) | ast.Attribute(attr=other)):
            return other in own
    return any(isinstance(each, ast.FunctionDef) and each.name == name for each in ast.walk(node))


def _wraps(node: ast.stmt, name: str) -> bool:
    match node:
        case ast.Assign(value=ast.Name()):
            return True
        case ast.Assign(value=ast.Call(args=[ast.Name(id=wrapped), *_])):
            return wrapped == name
    return False
