"""What an instructor's file says without being run."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass

from grader.outcomes import InputError
from grader.sandbox.replies import storable
from grader.usercode.job.sources import read_source
from grader.wording import listing, megabytes

SOURCE_LIMIT = 1_000_000
_MOST_NAMES = 50
_FILE_NAME = re.compile(r"\w[\w .()+-]{0,99}")
_DOTTED_NAME = re.compile(r"(?!\d)\w+(\.(?!\d)\w+)*")


@dataclass(frozen=True)
class Outline:
    tree: ast.Module
    instructions: str
    definitions: Mapping[str, ast.FunctionDef]
    """The functions at the top level."""
    forbidden: tuple[str, ...]
    files: tuple[str, ...]
    files_line: int


def files_named(source: bytes) -> tuple[str, ...]:
    """Makes every check that needs no run, and raises InputError."""
    return read_outline(source).files


def read_outline(source: bytes) -> Outline:
    tree = _parse(source)
    definitions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    if "visible_cases" not in definitions:
        raise InputError(
            "The file has no function visible_cases(). Define it at the top level, and let it "
            'yield cases such as {"function": rmse, "args": ([1, 2], [1, 4])}.'
        )
    _check_takes(definitions["visible_cases"], 0, "visible_cases()")
    if "hidden_cases" in definitions:
        _check_takes(definitions["hidden_cases"], 1, "hidden_cases(rng)")
    forbidden, _ = _names(tree, "FORBIDDEN", _DOTTED_NAME, "sklearn.metrics")
    files, files_line = _names(tree, "FILES", _FILE_NAME, "weather.csv")
    instructions = storable(ast.get_docstring(tree) or "")
    return Outline(tree, instructions, definitions, forbidden, files, files_line)


def _parse(source: bytes) -> ast.Module:
    if len(source) > SOURCE_LIMIT:
        raise InputError(
            f"The file is larger than {megabytes(SOURCE_LIMIT)}. Put data in files of their own, "
            "and name them in FILES."
        )
    try:
        return ast.parse(read_source(source))
    except SyntaxError as error:
        raise InputError(f"Line {error.lineno or 1}: this is not Python ({error.msg}).") from None
    except RecursionError, MemoryError:
        raise InputError("The file is nested too deeply for Python to read.") from None


def _check_takes(function: ast.FunctionDef, given: int, form: str) -> None:
    takes = function.args
    most = len(takes.posonlyargs) + len(takes.args)
    too_few = most < given and not takes.vararg
    if too_few or most - len(takes.defaults) > given or None in takes.kw_defaults:
        raise InputError(f"Line {function.lineno}: define {function.name} as {form}.")


def _names(
    tree: ast.Module, constant: str, form: re.Pattern[str], example: str
) -> tuple[tuple[str, ...], int]:
    """The constant's list, and its line."""
    settings = [node for node in tree.body if _changed_by(node) == constant]
    if not settings:
        return (), 0
    line, names = settings[-1].lineno, _texts(getattr(settings[-1], "value", None))
    if names is None or len(settings) > 1 or len(names) > _MOST_NAMES:
        raise InputError(
            f"Line {line}: {constant} cannot be read. Set it once, to a list of up to "
            f'{_MOST_NAMES} names that is written out: {constant} = ["{example}"].'
        )
    if odd := listing(name for name in names if not form.fullmatch(name)):
        raise InputError(
            f'Line {line}: {constant} holds {odd}. Give plain names, such as "{example}".'
        )
    return names, line


def _changed_by(node: ast.stmt) -> str | None:
    match node:
        case (
            ast.Assign(targets=[ast.Name(id=name), *_])
            | ast.AnnAssign(target=ast.Name(id=name))
            | ast.AugAssign(target=ast.Name(id=name))
            | ast.Expr(ast.Call(func=ast.Attribute(value=ast.Name(id=name))))
        ):
            return name
    return None


def _texts(node: ast.expr | None) -> tuple[str, ...] | None:
    if not isinstance(node, ast.List | ast.Tuple | ast.Set):
        return None
    values = [item.value if isinstance(item, ast.Constant) else None for item in node.elts]
    texts = [value for value in values if isinstance(value, str)]
    return tuple(dict.fromkeys(texts)) if len(texts) == len(values) else None
