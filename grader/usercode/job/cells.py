"""A notebook's code cells, as plain Python."""

import ast
import json
import re
import textwrap

from grader.outcomes import InputError

_CELL_MAGIC = re.compile(r"\A\s*%%(\w+).*")
# These run their cell as usual, so what it defines is there afterwards.
_TRANSPARENT = ("time", "capture", "prun")
_TIMED = re.compile(r"^(\s*(?:[\w, ]+=\s*)?)%time\s+")
_CAPTURED = re.compile(r"^(\s*[\w, ]+=\s*)[%!].*")
_MAGIC = re.compile(r"^(\s*)(?:[%!?].*|[\w.]+\?+\s*|(?:pip|conda|cd|ls) .*)$")


def read_cells(file: bytes) -> dict[str, str]:
    """Each code cell's source by its name, with every line where it was."""
    cells = enumerate(code_cells(file), 1)
    return {f"cell {number}": without_magics(source) for number, source in cells}


def code_cells(file: bytes) -> list[str]:
    try:
        cells = json.loads(file)["cells"]
        return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except ValueError, KeyError, TypeError:
        raise InputError(
            "The file is no Jupyter notebook. Download it again as .ipynb, or send a .py file."
        ) from None


def without_magics(source: str) -> str:
    if (magic := _CELL_MAGIC.match(source)) and magic[1] not in _TRANSPARENT:
        return ""
    lines = re.split(r"\r\n?|\n", source)
    lines = textwrap.dedent("\n".join(lines)).split("\n")
    # Only a line that Python stumbles on is a magic: % and ! also start lines of real code.
    while (row := _first_bad_row(lines)) is not None and _disarm(lines, row):
        pass
    return "\n".join(lines)


def _first_bad_row(lines: list[str]) -> int | None:
    try:
        ast.parse("\n".join(lines))
    except SyntaxError as error:
        return min(error.lineno or 1, len(lines)) - 1
    return None


def _disarm(lines: list[str], row: int) -> bool:
    """Rewrites a magic as Python, and says whether there was one."""
    line = lines[row]
    if _TIMED.match(line):
        lines[row] = _TIMED.sub(r"\1", line)
        return True
    # Its result cannot be had, so a model that needs it must fail.
    lines[row] = _MAGIC.sub(r"\1pass", _CAPTURED.sub(r"\1get_ipython()", line))
    if lines[row] == line:
        return False
    while line.endswith("\\") and (row := row + 1) < len(lines):
        line, lines[row] = lines[row], ""
    return True
