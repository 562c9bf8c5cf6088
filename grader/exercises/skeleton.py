"""The file that students start from. It is written anew, so only what is named here gets in."""

import ast
import builtins
import re
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from typing import Any

from grader.exercises.exercise import Case
from grader.exercises.outline import Outline
from grader.exercises.values.showing import as_source, call_text, shown
from grader.exercises.values.unpacking import unpack
from grader.sandbox.replies import storable

_LIBRARIES = {"np": "numpy", "pd": "pandas"}
_INDENT = "    "
_SELF_CHECK = """\
if __name__ == "__main__":
    # Run this file to try the visible cases. The site does not run these lines.

    def _show(name, call, expected):
        try:
            got = call()
        except NotImplementedError:
            got = "nothing yet"
        print(name, f"  expected: {expected}", f"  got:      {got}", sep="\\n")
"""


def write_skeleton(
    outline: Outline, functions: Sequence[str], defaults: Mapping[str, Any], cases: Sequence[Case]
) -> tuple[str, list[str]]:
    """With notes for the instructor. `defaults` holds the plain ones, by "function.parameter"."""
    known = _known_names(outline.tree)
    notes: list[str] = []
    stubs = [_stub(outline.definitions[name], defaults, known, notes) for name in functions]
    examples = "".join(_example(case) for case in cases if not case.hidden)
    body = "\n\n".join([*stubs, _SELF_CHECK + examples])
    imports = "import numpy as np\n" + "import pandas as pd\n" * bool(re.search(r"\bpd\.", body))
    head = [
        _docstring(outline.instructions, "") if outline.instructions else "",
        f"# Your functions may not use: {', '.join(outline.forbidden)}\n" * bool(outline.forbidden),
        f"# In the working folder: {', '.join(outline.files)}\n" * bool(outline.files),
        imports,
    ]
    return "\n".join(filter(None, head)) + "\n\n" + body, notes


def _known_names(tree: ast.Module) -> set[str]:
    """Those that mean the same in the skeleton as in the instructor's file."""
    rebound = set()
    for node in tree.body:
        match node:
            case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
                rebound |= {
                    a.asname or a.name for a in aliases if _LIBRARIES.get(a.asname or "") != a.name
                }
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                rebound.add(name)
            case _:
                names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
                rebound |= {each.id for each in names if isinstance(each.ctx, ast.Store)}
    public = {name for name in vars(builtins) if not name.startswith("_")}
    return (public | _LIBRARIES.keys()) - rebound


def _stub(
    function: ast.FunctionDef, defaults: Mapping[str, Any], known: set[str], notes: list[str]
) -> str:
    takes = deepcopy(function.args)
    for parameter in ast.walk(takes):
        if isinstance(parameter, ast.arg):
            parameter.annotation = _annotation(parameter.annotation, known)

    def default(parameter: ast.arg, node: ast.expr) -> ast.expr:
        if _names_only(node, known):
            return node
        if (key := f"{function.name}.{parameter.arg}") not in defaults:
            notes.append(
                f"The default for {parameter.arg} of {function.name} is no small, plain value, so "
                "the skeleton has None in its place."
            )
        return ast.parse(as_source(defaults.get(key)) or "None", mode="eval").body

    positional = [*takes.posonlyargs, *takes.args]
    with_default = positional[len(positional) - len(takes.defaults) :]
    takes.defaults = list(map(default, with_default, takes.defaults, strict=True))
    takes.kw_defaults = [
        node and default(parameter, node)
        for parameter, node in zip(takes.kwonlyargs, takes.kw_defaults, strict=True)
    ]
    returns = _annotation(function.returns, known)
    arrow = f" -> {ast.unparse(returns)}" if returns else ""
    text = storable(ast.get_docstring(function) or "")
    return (
        f"def {function.name}({ast.unparse(takes)}){arrow}:\n"
        f"{_docstring(text, _INDENT) if text else ''}"
        f"{_INDENT}raise NotImplementedError\n"
    )


def _annotation(node: ast.expr | None, known: set[str]) -> ast.expr | None:
    if node is None or not _names_only(node, known):
        return None
    # One in quotes may name anything.
    constants = (each.value for each in ast.walk(node) if isinstance(each, ast.Constant))
    return None if any(isinstance(value, str) for value in constants) else node


def _names_only(node: ast.expr, known: set[str]) -> bool:
    return all(each.id in known for each in ast.walk(node) if isinstance(each, ast.Name))


def _docstring(text: str, indent: str) -> str:
    lines = [indent + line if line else "" for line in text.split("\n")]
    body = "\n".join(lines).removeprefix(indent) + f"\n{indent}" * (len(lines) > 1)
    if '"""' in body or body.endswith(('"', "\\")) or "\r" in body:
        body, prefix = body.replace("\\", "\\\\").replace('"', '\\"').replace("\r", "\\r"), ""
    else:
        prefix = "r" * ("\\" in body)  # a formula stays as it was written
    return f'{indent}{prefix}"""{body}"""\n'


def _example(case: Case) -> str:
    (args, kwargs), expected = unpack(case.arguments), unpack(case.expected)
    call = call_text(case.function, args, kwargs)
    if not all(map(as_source, [*args, *kwargs.values()])) or not _is_python(call):
        lines = list(_comment(case.name, call, shown(expected)))
    else:
        result = as_source(expected) or repr(shown(expected))
        arguments = (repr(case.name), f"lambda: {call}", f"expected={result}")
        lines = ["_show(", *(f"{_INDENT}{argument}," for argument in arguments), ")"]
    return "\n" + "".join(f"{_INDENT}{line}\n" for line in lines)


def _is_python(call: str) -> bool:
    """A keyword may be any text, where the function takes **kwargs."""
    try:
        ast.parse(call)
    except SyntaxError:
        return False
    return True


def _comment(name: str, call: str, expected: str) -> Iterator[str]:
    for line in (f"{name} (too large to write out)", f"  {call}", f"  expected: {expected}"):
        yield "# " + " ".join(line.splitlines())
