"""A pipeline's file as people may read it. Nothing here runs or unpickles it."""

from grader.outcomes import InputError
from grader.usercode import NOTEBOOK, SOURCE
from grader.usercode.job.cells import code_cells
from grader.usercode.job.sources import read_source

LONGEST = 100_000


def has_source(filename: str) -> bool:
    return filename.lower().endswith((SOURCE, NOTEBOOK))


def readable_source(file: bytes, filename: str) -> str | None:
    """A script, or a notebook's code cells without their outputs. None for a saved model."""
    if not has_source(filename):
        return None
    try:
        if filename.lower().endswith(SOURCE):
            source = read_source(file)
        else:
            source = "\n".join(f"# %%\n{cell.rstrip()}\n" for cell in code_cells(file))
    except InputError:
        return None
    if len(source) > LONGEST:
        source = f"{source[:LONGEST]}\n# Cut off after {LONGEST:,} characters.\n"
    # JSON can hold half of a surrogate pair, which no response can.
    return source.encode(errors="replace").decode()
