"""Run those statements of a notebook that its model depends on, and no others."""

from collections.abc import Sequence
from typing import Any

from grader.usercode.job.cells import read_cells
from grader.usercode.job.dependencies import Dependencies
from grader.usercode.job.sources import new_module
from grader.usercode.job.statements import read_statements
from grader.wording import listing


def run_notebook(
    file: bytes, choices: Sequence[str], settings: Sequence[str], notes: list[str]
) -> dict[str, Any]:
    """Makes the first of `choices` that the notebook defines, and the `settings`."""
    statements = list(read_statements(read_cells(file), refitted=True))
    dependencies = Dependencies(statements)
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
        try:
            exec(statements[number].compiled(), variables)
        except Exception:
            # The line that fails, such as read_csv, is seldom the one to change.
            later = (statements[n] for n in numbers if number in dependencies.needs[n])
            if lines := listing(each.first_line for each in later if each.effects.passes_on):
                notes.append(f"{wanted} needs the line that failed because of these: {lines}.")
            raise
    return variables
