"""Run a student's code so that tracebacks can show it."""

import linecache
import sys
from importlib.util import decode_source
from types import ModuleType
from typing import Any

from grader.outcomes import InputError

OWN_FILES: set[str] = set()
"""The names under which the student's code was compiled."""


def new_module(name: str) -> dict[str, Any]:
    """Its variables. It is registered, so that pickle and dataclasses find its classes."""
    module = sys.modules[name] = ModuleType(name)
    return vars(module)


def remember(name: str, source: str) -> None:
    OWN_FILES.add(name)
    # Without a time of change, linecache never looks for the file on disk.
    linecache.cache[name] = (len(source), None, [f"{line}\n" for line in source.split("\n")], name)


def read_source(file: bytes) -> str:
    try:
        return decode_source(file)
    except SyntaxError, UnicodeError, LookupError:
        raise InputError(
            "The file is not UTF-8 text. Save it as UTF-8, and send it again."
        ) from None


def new_script(filename: str) -> dict[str, Any]:
    """The variables of a file that is imported, so that its main block does not run."""
    variables = new_module("submission")
    variables["__file__"] = filename
    sys.argv = [filename]
    return variables


def run_source(file: bytes, filename: str) -> dict[str, Any]:
    source = read_source(file)
    remember(filename, source)
    variables = new_script(filename)
    exec(compile(source, filename, "exec"), variables)
    return variables
