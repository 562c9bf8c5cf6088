"""Run those statements of a student's file that the functions depend on, and no others."""

import ast
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from grader.exercises.job.forbidden import Watch
from grader.exercises.job.reuse import without_reuse
from grader.exercises.running import Program
from grader.outcomes import InputError
from grader.usercode import NOTEBOOK
from grader.usercode.job.cells import read_cells, without_magics
from grader.usercode.job.dependencies import Dependencies
from grader.usercode.job.sources import new_module, new_script, read_source
from grader.usercode.job.statements import Statement, read_statements
from grader.wording import listing, quote

_NEEDED = "The line that failed had to be run, since one of the functions depends on it."


def load_functions(program: Program, watch: Watch, notes: list[str]) -> dict[str, Any]:
    """Adds to `notes` as it goes, since they may explain a later error."""
    if is_notebook := program.filename.lower().endswith(NOTEBOOK):
        # The name that Jupyter gives it.
        variables = new_module("__main__")
        variables["display"] = print  # Jupyter has it built in
        cells = read_cells(program.file)
    else:
        variables = new_script(program.filename)
        cells = {program.filename: without_magics(read_source(program.file))}
    statements = [each for each in read_statements(cells, refitted=False) if not _is_main(each)]
    statements = list(without_reuse(statements, program.functions, notes))
    dependencies = Dependencies(statements)
    needed = dependencies.of(*program.functions)
    vital = _vital(statements, program.functions)
    # A script that names none of them is run whole, since its own error may say why.
    if is_whole := not needed and not is_notebook:
        needed = vital = set(range(len(statements)))
    numbers = sorted(needed | dependencies.setup)
    watch.check_text(statements[number] for number in numbers)
    failed = []
    for number in numbers:
        try:
            exec(watch.watched(statements[number].compiled()), variables)
        except Exception as error:
            code = statements[number].code
            is_spare_import = isinstance(code, ast.Try) and isinstance(error, ImportError)
            if number in vital and not is_spare_import:
                if isinstance(code, ast.stmt):
                    notes.append(_none_of(program.functions) if is_whole else _NEEDED)
                raise
            # The functions may well do without a line such as `from plotting import *`.
            if number in needed:
                failed.append(f"{quote(statements[number].first_line)} ({type(error).__name__})")
    if failed:
        notes.append(f"The functions were graded without a line that failed: {failed[0]}.")
    if _skips_an_action(statements, set(numbers)):
        notes.append("Only the lines that the functions depend on were run.")
    return _functions(variables, program.functions, watch, notes)


def _vital(statements: list[Statement], functions: Collection[str]) -> set[int]:
    """Below the functions, a call that changes what they use is most often a trial of them."""
    defining = [n for n, each in enumerate(statements) if each.effects.binds & set(functions)]
    end = max(defining, default=0) + 1
    below = (
        replace(each, effects=replace(each.effects, alters=set())) for each in statements[end:]
    )
    return Dependencies([*statements[:end], *below]).of(*functions)


def _is_main(statement: Statement) -> bool:
    node = statement.code
    return (
        isinstance(node, ast.If)
        and ast.unparse(node.test) == "__name__ == '__main__'"
        and not node.orelse
    )


def _skips_an_action(statements: list[Statement], run: set[int]) -> bool:
    """Whether the student may miss the effect of a line that was left out."""
    return any(
        number not in run and not (each.effects.binds or _is_docstring(each))
        for number, each in enumerate(statements)
    )


def _is_docstring(statement: Statement) -> bool:
    return isinstance(statement.code, ast.Expr) and isinstance(statement.code.value, ast.Constant)


def _functions(
    variables: dict[str, Any], names: Collection[str], watch: Watch, notes: list[str]
) -> dict[str, Any]:
    functions = {name: variables[name] for name in names if callable(variables.get(name))}
    if not functions:
        raise InputError(_none_of(names))
    if missing := listing(name for name in names if name not in functions):
        notes.append(f"These functions are missing, so their cases fail: {missing}.")
    for name, function in functions.items():
        watch.check_function(name, function)
    return functions


def _none_of(names: Collection[str]) -> str:
    return (
        f"The file defines none of the functions that are asked for: {listing(names)}. Start from "
        "the skeleton, and keep its functions at the top level, under their names."
    )
