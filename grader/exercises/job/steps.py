"""The calls that the worker makes of a job: one to load a file, and one for each case."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from grader.exercises.job.forbidden import Watch
from grader.exercises.job.hints import hint_for
from grader.exercises.job.loading import load_functions
from grader.exercises.job.printing import discard_output, limit_output
from grader.exercises.running import Program
from grader.exercises.values.packing import pack
from grader.exercises.values.unpacking import LARGEST, TOO_LARGE, BadValue, unpack
from grader.outcomes import InputError
from grader.usercode.job.faults import report, show_warnings_once
from grader.usercode.job.seeding import seed_everything
from grader.usercode.job.sources import run_source

Reply = dict[str, object]

_program: Program
_watch: Watch
_functions: Mapping[str, Any]


def load(program: Program, room: int) -> Reply:
    """`room` is how many bytes may be printed."""
    notes: list[str] = []
    set_up(program, room)

    def find_functions() -> Reply:
        global _functions
        if program.is_reference:
            _functions = run_source(program.file, program.filename)
        else:
            _functions = load_functions(program, _watch, notes)
        return {}

    return attempt(find_functions) | {"notes": notes}


def call(function: str, arguments: bytes) -> Reply:
    args, kwargs = unpack(arguments)
    seed_everything(_program.seed)
    _watch.renew()

    def call_and_pack() -> Reply:
        if function not in _functions:
            raise InputError(f"The file has no function {function}. Define it at the top level.")
        result = _functions[function](*args, **kwargs)
        try:
            if len(packed := pack(result)) > LARGEST:
                raise BadValue(TOO_LARGE)
        except BadValue as error:
            raise InputError(
                f"The result is, or holds, {error}, so it cannot be compared. Return numbers, "
                "text, lists, dicts, arrays or frames."
            ) from None
        return {"result": np.frombuffer(packed, np.uint8)}

    return attempt(call_and_pack)


def set_up(program: Program, room: int) -> None:
    global _program, _watch
    _program, _watch = program, Watch(program.forbidden)
    for name, content in program.files.items():
        Path(name).write_bytes(content)
    if program.quiet or not room:
        discard_output()
    else:
        limit_output(room)
    show_warnings_once()
    seed_everything(program.seed)


def attempt(step: Callable[[], Reply]) -> Reply:
    try:
        reply = step()
    except MemoryError:
        raise
    except BaseException as error:
        message, traceback = report(error, hint_for(error, _program))
        reply = {"message": message, "traceback": traceback}
    # The code may have caught the error that a forbidden call raised.
    return {"message": _watch.breach, "forbidden": True} if _watch.breach else reply
